// https://nodejs.org/api/module.html
'use strict';

const { Module, state, wrapper } = require('internal/modules/commonjs');
const { unsupported } = require('internal/unsupported');

const native = binding('modules');
const extras = () => require('internal/modules/extras');

const compileCacheStatus = { FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 };
const originalWrapper = wrapper.join();
let currentWrapper = wrapper;
let wrap = (text) => currentWrapper[0] + text + currentWrapper[1];
const originalWrap = wrap;
let builtinModules;

Object.defineProperty(state, 'isWrapperPatched', {
  get: () => wrap !== originalWrap || currentWrapper.join() !== originalWrapper,
});
Object.defineProperty(Module.prototype, 'constructor', { value: Module, writable: true });
Object.defineProperties(Module, {
  wrap: { get: () => wrap, set: (value) => (wrap = value) },
  wrapper: { get: () => currentWrapper, set: (value) => (currentWrapper = value) },
  builtinModules: {
    enumerable: true,
    configurable: true,
    get: () => (builtinModules ??= Object.freeze(native.builtinNames())),
    set: (value) => (builtinModules = value),
  },
});

module.exports = Object.assign(Module, {
  Module,
  constants: { compileCacheStatus },
  createRequire: (location) => extras().createRequire(location),
  findPackageJSON: (specifier, base) => native.findManifest(specifier, base ?? ''),
  isBuiltin: (name) => native.isBuiltin(name),
  runMain: (filename = require('process').argv[1]) => void Module._load(filename, null, true),
  syncBuiltinESMExports: () => native.refreshBuiltinExports(),
  _initPaths: () => void (Module.globalPaths = native.globalFolders()),
  _preloadModules: (requests) => requests?.forEach(extras().preload),

  // The code cache is always on, and not a program's to place or to flush.
  enableCompileCache: () => ({ status: compileCacheStatus.ALREADY_ENABLED }),
  flushCompileCache() {},
  getCompileCacheDir() {},

  // No source map is ever loaded.
  findSourceMap() {},
  getSourceMapsSupport: () => ({ enabled: false, nodeModules: false, generatedCode: false }),
  setSourceMapsSupport() {},
});
unsupported('module', 'register registerHooks stripTypeScriptTypes SourceMap', Module);
