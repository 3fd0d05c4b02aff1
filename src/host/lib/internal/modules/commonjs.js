// The CommonJS loader. https://nodejs.org/api/modules.html
// Tools replace its underscored functions and call them directly, so each step goes through them as it does in Node.
// Every CommonJS program loads this file: the rest of the module `module` is elsewhere.
'use strict';

const native = binding('modules');
const failures = () => require('internal/modules/failures');

const kParent = Symbol('parent');
const kIsMain = Symbol('isMain');
const resolvedByFolder = new Map(); // folder -> request -> filename
const beingCompiled = new Set(); // No code runs meanwhile, unless the module turns out to be an ES module.
const wrapper = ['(function (exports, require, module, __filename, __dirname) { ', '\n});'];
const state = { main: undefined, isPreloading: false, isWrapperPatched: false };

function adopt(parent, child, mayBeKnown) {
  const children = parent?.children;
  if (children && !(mayBeKnown && children.includes(child))) children.push(child);
}

function Module(id = '', parent = undefined) {
  this.id = id;
  this.path = native.dirname(id);
  this.exports = {};
  this.filename = null;
  this.loaded = false;
  this.children = [];
  Object.defineProperty(this, kParent, { value: parent, writable: true });
  adopt(parent, this, false);
}

const isRelative = (request) =>
  request.startsWith('./') || request.startsWith('../') || request === '.' || request === '..';

function checkString(value, name) {
  if (typeof value !== 'string') require('internal/validate').validateString(value, name);
}

Module._cache = { __proto__: null };
Module._pathCache = { __proto__: null };
Module._extensions = { __proto__: null };
Module.globalPaths = native.globalFolders();

Module._nodeModulePaths = (from) => native.nodeModulePaths(from);

Module._findPath = (request, paths) =>
  native.findPath(request, request.startsWith('/') ? ['/'] : (paths ?? []), Object.keys(Module._extensions));

Module._resolveLookupPaths = (request, parent) => {
  if (native.isBuiltin(request)) return null;
  if (isRelative(request)) return [parent?.id && parent.filename ? native.dirname(parent.filename) : '.'];
  const paths = (parent?.paths ?? []).concat(Module.globalPaths);
  return paths.length > 0 ? paths : null;
};

function lookupPaths(request, parent, options) {
  const given = options?.paths;
  if (given === undefined) return Module._resolveLookupPaths(request, parent);
  if (!Array.isArray(given)) require('internal/validate').wrongValue('options.paths', given);
  if (isRelative(request)) return given;
  const paths = given.flatMap((from) => Module._resolveLookupPaths(request, { paths: Module._nodeModulePaths(from) }));
  return [...new Set(paths)];
}

Module._resolveFilename = (request, parent, isMain, options) => {
  if (native.isBuiltin(request)) return request;
  const filename =
    (parent?.filename && native.findInOwnPackage(request, parent.filename)) ||
    Module._findPath(request, lookupPaths(request, parent, options), isMain);
  if (!filename) throw failures().requireNotFound(request, parent);
  return filename;
};

function loadFile(filename, parent, isMain, load) {
  const module = new Module(filename, parent);
  if (isMain) {
    state.main = module;
    module.id = '.';
    Object.defineProperty(module, kIsMain, { value: true });
  }
  Module._cache[filename] = module;
  let hasFailed = true;
  try {
    if (load === undefined) module.load(filename);
    else load(module);
    hasFailed = false;
  } finally {
    if (hasFailed) forget(module, filename, parent);
  }
  return module.exports;
}

function forget(module, filename, parent) {
  delete Module._cache[filename];
  const index = parent?.children?.indexOf(module);
  if (index >= 0) parent.children.splice(index, 1);
}

Module._load = (request, parent, isMain) => {
  if (request.startsWith('node:')) {
    const builtin = native.loadBuiltin(request);
    if (builtin === undefined) throw failures().unknownBuiltin(request);
    return builtin;
  }
  let resolved = resolvedByFolder.get(parent?.path);
  let filename = resolved?.get(request);
  if (filename === undefined || Module._cache[filename] === undefined) {
    filename = Module._resolveFilename(request, parent, isMain);
    if (parent?.filename) {
      if (resolved === undefined) resolvedByFolder.set(parent.path, (resolved = new Map()));
      resolved.set(request, filename);
    }
  }
  const cached = Module._cache[filename];
  if (cached === undefined) return native.loadBuiltin(filename) ?? loadFile(filename, parent, isMain);
  if (!cached.loaded && beingCompiled.has(cached)) throw failures().requireInCycle(filename);
  adopt(parent, cached, true);
  return cached.exports;
};

// The longest one that has a handler.
function extensionOf(filename) {
  for (let dot = filename.lastIndexOf('/') + 1; (dot = filename.indexOf('.', dot + 1)) >= 0; ) {
    if (Module._extensions[filename.slice(dot)]) return filename.slice(dot);
  }
  return '.js';
}

function locate(module, filename) {
  module.filename = filename;
  module.paths = Module._nodeModulePaths(native.dirname(filename));
}

Module.prototype.load = function load(filename) {
  locate(this, filename);
  Module._extensions[extensionOf(filename)](this, filename);
  this.loaded = true;
};

Module.prototype.require = function (id) {
  checkString(id, 'id');
  if (id === '') require('internal/validate').wrongValue('id', id, 'must be a non-empty string');
  return Module._load(id, this, false);
};

function makeRequire(module) {
  function require(id) {
    return module.require(id);
  }
  function resolve(request, options) {
    checkString(request, 'request');
    return Module._resolveFilename(request, module, false, options);
  }
  resolve.paths = function paths(request) {
    checkString(request, 'request');
    return Module._resolveLookupPaths(request, module);
  };
  require.resolve = resolve;
  require.main = state.main;
  require.extensions = Module._extensions;
  require.cache = Module._cache;
  return require;
}

function compileText(module, filename, text, format) {
  beingCompiled.add(module);
  try {
    return native.compile(filename, text, format, module[kIsMain]);
  } finally {
    beingCompiled.delete(module);
  }
}

function run(module, filename, compiled) {
  if (typeof compiled === 'function') {
    const { exports } = module;
    return compiled.call(exports, exports, makeRequire(module), module, filename, native.dirname(filename));
  }
  if (compiled.length > 0) module.exports = compiled[0];
  else state.main = undefined;
}

function compile(content, filename, format) {
  const compiled = state.isWrapperPatched
    ? native.runScript(filename, Module.wrap(content.replace(/^#!/, '//')))
    : compileText(this, filename, `${content}`, format);
  return run(this, filename, compiled);
}
Module.prototype._compile = compile;

const readText = (filename) => require('fs').readFileSync(filename, 'utf8');

Module._extensions['.js'] = function (module, filename) {
  if (module._compile === compile && (filename.endsWith('ts') || filename.endsWith('.wasm'))) {
    failures().refuseIfForeign(filename);
  }
  const format = native.declaredFormat(filename);
  // Unless a hook wants to see the text, it never becomes a string.
  if (module._compile !== compile || state.isWrapperPatched || native.isReadingPatched()) {
    module._compile(readText(filename).replace(/^\ufeff/, ''), filename, format);
  } else {
    run(module, filename, compileText(module, filename, undefined, format));
  }
};

Module._extensions['.json'] = function (module, filename) {
  const text = native.isReadingPatched() ? readText(filename).replace(/^\ufeff/, '') : undefined;
  module.exports = native.parseJson(filename, text);
};

Module._extensions['.node'] = function (module, filename) {
  return require('process').dlopen(module, filename);
};

Object.defineProperties(Module.prototype, {
  constructor: {
    configurable: true,
    get: () => require('module'),
    set(value) {
      Object.defineProperty(this, 'constructor', { value, writable: true, configurable: true });
    },
  },
  isPreloading: { get: () => state.isPreloading },
  parent: {
    get() {
      return this[kParent];
    },
    set(value) {
      this[kParent] = value;
    },
  },
});

function runCompiledMain(filename, compiled) {
  loadFile(filename, null, true, (module) => {
    locate(module, filename);
    run(module, filename, compiled);
    module.loaded = true;
  });
}

if (native.unlistedMain !== undefined) {
  const [filename, exports] = native.unlistedMain;
  runCompiledMain(filename, [exports]);
}

const importFile = (filename) => Module._load(filename, undefined, false);

module.exports = { Module, importFile, locate, makeRequire, runCompiledMain, state, wrapper };
