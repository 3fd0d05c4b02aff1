// How many bits of colour a terminal has, by its environment.
// https://nodejs.org/api/tty.html#writestreamgetcolordepthenv
'use strict';

const FORCED = { __proto__: null, '': 4, 1: 4, true: 4, 2: 8, 3: 24 };
const SERVICES = {
  APPVEYOR: 8,
  BUILDKITE: 8,
  CIRCLECI: 24,
  DRONE: 8,
  GITEA_ACTIONS: 24,
  GITHUB_ACTIONS: 24,
  GITLAB_CI: 8,
  TRAVIS: 8,
};
const COLORFUL = /ansi|color|linux|direct|^(con\d*x\d|rxvt|screen|xterm|vt100|vt220)/;
const ALSO_COLORFUL = /^(eterm|cons25|console|cygwin|dtterm|gnome|hurd|jfbterm|konsole|kterm|mlterm|putty|st)$/;

module.exports = function colorDepth(env) {
  if (env.FORCE_COLOR !== undefined) return FORCED[env.FORCE_COLOR] ?? 1;
  if (env.NODE_DISABLE_COLORS || env.NO_COLOR || env.TERM === 'dumb') return 1;
  if (env.TMUX) return 24;
  if ('TF_BUILD' in env && 'AGENT_NAME' in env) return 4;
  if ('CI' in env)
    return SERVICES[Object.keys(SERVICES).find((name) => name in env)] ?? (env.CI_NAME === 'codeship' ? 8 : 1);
  if ('TEAMCITY_VERSION' in env) return /^(9\.0*[1-9]\d*\.|\d{2,}\.)/.test(env.TEAMCITY_VERSION) ? 4 : 1;
  if (env.TERM_PROGRAM === 'iTerm.app') return /^([0-2]\.|$)/.test(env.TERM_PROGRAM_VERSION ?? '') ? 8 : 24;
  if (env.TERM_PROGRAM === 'HyperTerm' || env.TERM_PROGRAM === 'MacTerm') return 24;
  if (env.TERM_PROGRAM === 'Apple_Terminal') return 8;
  const name = env.TERM?.toLowerCase() ?? '';
  if (env.COLORTERM === 'truecolor' || env.COLORTERM === '24bit') return 24;
  if (/truecolor|^(mosh|rxvt-unicode-24bit|terminator|xterm-kitty)$/.test(name)) return 24;
  if (name.startsWith('xterm-256')) return 8;
  return COLORFUL.test(name) || ALSO_COLORFUL.test(name) || env.COLORTERM ? 4 : 1;
};
