// The ways to require from somewhere that is not a CommonJS file.
'use strict';

const { Module, locate, makeRequire, state } = require('internal/modules/commonjs');

const native = binding('modules');

function moduleAt(filename, id = filename) {
  const module = new Module(id);
  locate(module, filename);
  return module;
}

function inWorkingDirectory(name) {
  const folder = require('process').cwd();
  return moduleAt(folder === '/' ? `/${name}` : `${folder}/${name}`, name);
}

exports.createRequire = (location) => {
  let path = typeof location === 'object' ? location?.href : location;
  if (typeof path === 'string' && path.startsWith('file:///')) path = native.urlToPath(path);
  if (typeof path !== 'string' || !path.startsWith('/')) {
    const expected = 'must be a file URL object, file URL string, or absolute path string';
    require('internal/validate').wrongValue('filename', location, expected);
  }
  return makeRequire(moduleAt(path.endsWith('/') ? `${path}noop.js` : path));
};

exports.preload = (request) => {
  state.isPreloading = true;
  try {
    inWorkingDirectory('[preload]').require(request);
  } finally {
    state.isPreloading = false;
  }
};

exports.resolveQuietly = (request, filename) => {
  try {
    return Module._resolveFilename(request, moduleAt(filename), false);
  } catch {
    return undefined;
  }
};

// For -e, -p, standard input and the REPL: each built-in module by its name, and in a script the names of CommonJS.
exports.defineEvalGlobals = (name, isScript, global = globalThis) => {
  const define = (key, value) => Object.defineProperty(global, key, { value, writable: true, configurable: true });
  for (const key of native.builtinNames()) {
    if (key.startsWith('_') || key.includes('/') || key.includes(':') || Object.hasOwn(global, key)) continue;
    const set = (value) => define(key, value)[key];
    Object.defineProperty(global, key, { configurable: true, get: () => set(native.loadBuiltin(key)), set });
  }
  if (!isScript) return;
  const module = inWorkingDirectory(name);
  const names = { exports: module.exports, require: makeRequire(module), module, __filename: name, __dirname: '.' };
  for (const key in names) define(key, names[key]);
};
