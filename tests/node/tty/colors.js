const tty = require('tty');
const { report } = require('../fixtures/outcomes');

const { getColorDepth, hasColors } = tty.WriteStream.prototype;
report(() => [1, 99, -1, 1.5, 'a'].map(tty.isatty), () => new tty.ReadStream(-1), () => [hasColors(256, { TMUX: '1' }), hasColors({})], () => hasColors(1));
const terms = ['dumb', 'xterm', 'xterm-256color', 'screen', 'xterm-kitty', 'unknown'].map((TERM) => ({ TERM }));
const others = [{}, { FORCE_COLOR: '' }, { FORCE_COLOR: '0' }, { FORCE_COLOR: '3' }, { NO_COLOR: '1', TERM: 'xterm' }, { CI: '1' }, { CI: '1', GITHUB_ACTIONS: '1' }, { COLORTERM: 'truecolor' }, { TERM_PROGRAM: 'Apple_Terminal' }];
for (const env of [...terms, ...others]) console.log(JSON.stringify(env), getColorDepth(env));
