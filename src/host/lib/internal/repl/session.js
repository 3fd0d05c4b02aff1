// Evaluates a REPL's inputs. Each is a global script that may use `await`, so its declarations are seen by the next.
'use strict';

const vm = require('vm');
const { defineEvalGlobals } = require('internal/modules/extras');

const { interactive } = binding('vm');

// The input may yet become valid.
class Recoverable extends SyntaxError {
  constructor(cause) {
    super();
    this.err = cause;
  }
}

// A callback takes `null` and `undefined` for success.
class NullishFailure {
  constructor(value) {
    this.value = value;
  }
}

function isUnfinished(error, code) {
  if (error.message === 'Unterminated string literal') return /(?<!\\)(\\\\)*\\\n$/.test(code);
  return error.isAtEnd || /^Unterminated (template literal|comment)$/.test(error.message);
}

function compile(code, filename, isStrict) {
  const prologue = isStrict ? "'use strict'; void 0; " : '';
  const attempt = (text) => new vm.Script(prologue + text, { filename, [interactive]: true });
  // What starts with a brace is an object if it can be, and otherwise a block.
  if (/^\s*\{/.test(code) && !/;\s*$/.test(code)) {
    try {
      return attempt(`(${code})`);
    } catch {
      if (startsObject(attempt, code)) throw new Recoverable();
    }
  }
  try {
    return attempt(code);
  } catch (error) {
    throw isUnfinished(error, code) ? new Recoverable(error) : error;
  }
}

function startsObject(attempt, code) {
  try {
    attempt(`(${code}`);
  } catch (error) {
    return isUnfinished(error, code);
  }
  return false;
}

// A realm of its own, which sees the host's globals too.
function createContext(output) {
  const context = vm.createContext();
  const own = new Set(vm.runInContext('Object.getOwnPropertyNames(globalThis)', context));
  const define = (name, value) => Object.defineProperty(context, name, { value, writable: true, configurable: true });
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    if (own.has(name)) continue;
    const set = (value) => define(name, value);
    Object.defineProperty(context, name, { configurable: true, get: () => globalThis[name], set });
  }
  define('global', vm.runInContext('globalThis', context));
  define('console', new (require('console').Console)(output));
  return context;
}

let inputCount = 0;

class Session {
  #abandon;

  constructor(usesGlobal, output) {
    this.context = usesGlobal ? globalThis : createContext(output);
    this.lexicalNames = new Set(); // Which are no properties of the global object.
    defineEvalGlobals('<repl>', true, this.context);
    delete this.context.__filename;
    delete this.context.__dirname;
    delete this.context.exports;
  }

  static nextName = () => `REPL${++inputCount}`;
  static thrownValue = (error) => (error instanceof NullishFailure ? error.value : error);

  run(script, options) {
    return this.context === globalThis ? script.runInThisContext(options) : script.runInContext(this.context, options);
  }

  // A `terminal` leaves raw mode while the code runs.
  evaluate(code, name, { isStrict, breakOnSigint, terminal }, callback) {
    const fail = (error) => callback(error ?? new NullishFailure(error));
    let script, result;
    try {
      script = compile(code, name, isStrict);
      for (const declared of script[interactive].lexicalNames) this.lexicalNames.add(declared);
      terminal?.setRawMode(false);
      try {
        result = this.run(script, { breakOnSigint, displayErrors: false });
      } finally {
        terminal?.setRawMode(true);
      }
    } catch (error) {
      return fail(error);
    }
    if (!script[interactive].awaits) return callback(null, result);
    new Promise((resolve, reject) => {
      this.#abandon = reject;
      result.then(resolve, reject);
    }).then((value) => callback(null, value), fail);
  }

  // Gives up on the input that is awaiting something, if one is.
  stopWaiting() {
    const error = new Error('Script execution was interrupted by `SIGINT`');
    error.stack = `${error}`;
    this.#abandon?.(Object.assign(error, { code: 'ERR_SCRIPT_EXECUTION_INTERRUPTED' }));
  }
}

// Drops the frame of the input itself, and the REPL's own below it.
function trimFrames(block) {
  const frames = block.split(/(?=\n)/);
  let end = frames.findLastIndex((frame) => /at (async )?REPL\d+:\d+:\d+/.test(frame));
  if (end < 0) end = frames.findIndex((frame) => /node:(vm|repl|internal\/repl)\b/.test(frame));
  return end < 0 ? block : frames.slice(0, end).join('') + (block.endsWith(' {') ? ' {' : '');
}

function describeFailure(thrown, writer) {
  let text;
  try {
    text = `${writer(thrown)}`;
  } catch {
    return 'Uncaught a value that cannot be shown';
  }
  text = text.replace(/(\n\S{0,8} {4,}at .*)+/g, trimFrames); // A colour may come before the indent.
  return `Uncaught ${text.replace(/^\[(\w*Error\b[^\n]*)\]( \{|$)/, '$1$2')}`;
}

module.exports = { Recoverable, Session, describeFailure };
