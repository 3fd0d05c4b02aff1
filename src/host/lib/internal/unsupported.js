// Stand-ins for what Retrace lacks. They can be imported and extended; calling one throws an error that names it.
'use strict';

// `name` is written as a user would write it: 'http.createServer'.
function refusal(name) {
  return require('internal/errors').ERR_FEATURE_UNAVAILABLE_ON_PLATFORM(name);
}

function unsupportedFunction(name) {
  const standIn = function () {
    throw refusal(name);
  };
  return Object.defineProperty(standIn, 'name', { value: name.slice(name.lastIndexOf('.') + 1) });
}

// Adds to `target` a stand-in for each of the space-separated `names`: unsupported('fs', 'glob globSync', exports).
function unsupported(owner, names, target = {}) {
  for (const name of names.trim().split(/\s+/)) target[name] = unsupportedFunction(`${owner}.${name}`);
  return target;
}

module.exports = { refusal, unsupported, unsupportedFunction };
