// https://nodejs.org/api/vm.html
'use strict';

const { refusal, unsupportedFunction } = require('internal/unsupported');
const check = require('internal/validate');

const native = binding('vm');

const constants = Object.freeze({
  __proto__: null,
  USE_MAIN_CONTEXT_DEFAULT_LOADER: Symbol('vm_dynamic_import_main_context_default'),
  DONT_CONTEXTIFY: Symbol('vm_context_no_contextify'),
});

const realms = new WeakMap(); // By context.

const withFilename = (options) => (typeof options === 'string' ? { filename: options } : options);

function isContext(object) {
  if (typeof object !== 'object' || object === null) check.validateObject(object, 'object');
  return realms.has(object);
}

function realmOf(context, name = 'contextifiedObject') {
  if (typeof context !== 'object' || context === null) check.validateObject(context, name);
  return realms.get(context) ?? check.wrongType(name, 'vm.Context', context);
}

// As in Node, a new context has a console that prints nothing.
const createSilentConsole = () => Object.fromEntries(Object.keys(require('console')).map((name) => [name, () => {}]));

function createContext(sandbox = {}, options = {}) {
  const isBare = sandbox === constants.DONT_CONTEXTIFY;
  if (!isBare && isContext(sandbox)) return sandbox;
  check.validateObject(options, 'options');
  if (options.codeGeneration?.strings === false) throw refusal('the codeGeneration option of vm.createContext');
  if (options.microtaskMode !== undefined) throw refusal('the microtaskMode option of vm.createContext');
  const realm = native.createRealm(isBare ? undefined : sandbox, createSilentConsole());
  const context = isBare ? realm.global : sandbox;
  realms.set(context, realm);
  return context;
}

function compile(code, options, defaultFilename, head) {
  check.validateObject(options, 'options');
  const { filename = defaultFilename, lineOffset = 0, columnOffset = 0 } = options;
  check.validateString(filename, 'options.filename');
  check.validateInt32(lineOffset, 'options.lineOffset');
  check.validateInt32(columnOffset, 'options.columnOffset');
  return native.compile(code, filename, lineOffset, columnOffset, head, options[native.interactive]);
}

// Retrace has a cache of its own, and makes no use of anyone else's.
function answerAboutCache(compiled, { cachedData, produceCachedData }) {
  if (cachedData !== undefined) compiled.cachedDataRejected = true;
  if (produceCachedData) compiled.cachedDataProduced = false;
  return compiled;
}

function run(script, realm, options = {}) {
  check.validateObject(options, 'options');
  const { timeout, breakOnSigint = false } = options;
  if (timeout !== undefined) check.validateUint32(timeout, 'options.timeout', true);
  check.validateBoolean(breakOnSigint, 'options.breakOnSigint');
  if (timeout === undefined && !breakOnSigint) return native.run(script, realm);
  return native.callWatched(
    () => native.run(script, realm),
    timeout ?? 0,
    breakOnSigint,
    (bySignal) => {
      require('internal/process/output').endStoppedWrites();
      const [code, message] = bySignal
        ? ['ERR_SCRIPT_EXECUTION_INTERRUPTED', 'Script execution was interrupted by `SIGINT`']
        : ['ERR_SCRIPT_EXECUTION_TIMEOUT', `Script execution timed out after ${timeout}ms`];
      throw Object.assign(new Error(message), { code });
    },
  );
}

class Script {
  #script;
  #code;

  constructor(code, options = {}) {
    this.#code = `${code}`;
    this.#script = compile(this.#code, withFilename(options), 'evalmachine.<anonymous>');
    if (options[native.interactive]) this[native.interactive] = this.#script; // For the REPL.
    answerAboutCache(this, options);
  }

  get sourceMapURL() {
    return [...this.#code.matchAll(/\/\/[#@] sourceMappingURL=(\S+)/g)].at(-1)?.[1];
  }

  runInThisContext(options) {
    return run(this.#script, undefined, options);
  }

  runInContext(context, options) {
    return run(this.#script, realmOf(context), options);
  }

  runInNewContext(sandbox, options) {
    return this.runInContext(
      createContext(sandbox, { codeGeneration: options?.contextCodeGeneration, microtaskMode: options?.microtaskMode }),
      options,
    );
  }

  createCachedData() {
    return Buffer.alloc(0);
  }
}

function compileFunction(code, parameters = [], options = {}) {
  check.validateString(code, 'code');
  check.validateArray(parameters, 'params', check.validateString);
  const script = compile(code, options, '', `function (${parameters.join(', ')}`);
  const { parsingContext, contextExtensions = [] } = options;
  if (contextExtensions.length > 0) throw refusal('the contextExtensions option of vm.compileFunction');
  const realm = parsingContext === undefined ? undefined : realmOf(parsingContext, 'options.parsingContext');
  return answerAboutCache(native.run(script, realm), options);
}

module.exports = {
  Script,
  compileFunction,
  constants,
  createContext,
  createScript: (code, options) => new Script(code, options),
  isContext,
  measureMemory: unsupportedFunction('vm.measureMemory'),
  runInContext: (code, context, options) => new Script(code, options).runInContext(context, withFilename(options)),
  runInNewContext: (code, sandbox, options) =>
    new Script(code, options).runInNewContext(sandbox, withFilename(options)),
  runInThisContext: (code, options) => new Script(code, options).runInThisContext(withFilename(options)),
};
