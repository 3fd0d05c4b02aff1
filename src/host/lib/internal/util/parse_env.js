// https://nodejs.org/api/environment_variables.html#dotenv
'use strict';

const { validateString } = require('internal/validate');

const ASSIGNMENT = /^[ \t]*(?:export +)?([^#=\s][^=\n]*)=[ \t]*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|([^#\n]*)).*/gm;

module.exports = function parseEnv(content) {
  validateString(content, 'content');
  const variables = new Map();
  const text = content.replace(/^\ufeff|\r/g, '');
  for (const [, name, double, single, back, bare] of text.matchAll(ASSIGNMENT)) {
    variables.set(name.trim(), double?.replaceAll('\\n', '\n') ?? single ?? back ?? bare.trim());
  }
  return Object.fromEntries([...variables].sort(([one], [other]) => (one < other ? -1 : 1)));
};
