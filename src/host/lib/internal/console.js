// https://nodejs.org/api/console.html#class-console. The global console calls `standardConsole`: see host/console.h.
'use strict';

const process = require('process');

const native = binding('util');

const check = () => require('internal/validate');
const ignore = () => {};

function formatDuration(milliseconds) {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))}ms`;
  if (milliseconds < 60e3) return `${(milliseconds / 1000).toFixed(3)}s`;
  const clock = new Date(milliseconds).toISOString().slice(14, -1);
  const hours = Math.floor(milliseconds / 3600e3);
  return hours > 0 ? `${hours}:${clock} (h:mm:ss.mmm)` : `${clock.replace(/^0/, '')} (m:ss.mmm)`;
}

// A stream that fails does not stop the program.
function writeQuietly(stream, text) {
  stream.write(text, (error) => {
    if (error && stream.listenerCount('error') === 0) stream.once('error', ignore);
  });
}

// The methods for one console. They print through its `log` and `warn`, so replacing those catches most of them.
function createMethods(console, { ignoreErrors = true, colorMode = 'auto', inspectOptions, groupIndentation = 2 }) {
  const counts = new Map();
  const timers = new Map();
  let indentation = '';

  function optionsFor(stream) {
    const options = inspectOptions instanceof Map ? inspectOptions.get(stream) : inspectOptions;
    if (colorMode === 'auto' && !stream.isTTY && process.env.FORCE_COLOR === undefined) return options;
    const colors = colorMode === 'auto' ? require('internal/util/colors').wantsColors(stream) : colorMode;
    return colors ? { colors, ...options } : options;
  }

  function format(stream, args) {
    if (args.length === 1 && typeof args[0] === 'string') return args[0];
    return native.formatWithOptions(optionsFor(stream), ...args);
  }

  function print(stream, text) {
    const line = `${indentation === '' ? text : indentation + text.replaceAll('\n', `\n${indentation}`)}\n`;
    if (ignoreErrors) writeQuietly(stream, line);
    else stream.write(line);
  }

  const printTo = (stream, args) => print(stream, format(stream, args));

  function printTimer(method, label, details) {
    if (!timers.has(label)) return process.emitWarning(`No such label '${label}' for console.${method}()`);
    return console.log('%s: %s', label, formatDuration(native.monotonicTime() - timers.get(label)), ...details);
  }

  function group(...args) {
    if (args.length > 0) console.log(...args);
    indentation += ' '.repeat(groupIndentation);
  }

  function trace(...args) {
    const error = { name: 'Trace', message: format(console._stderr, args) };
    Error.captureStackTrace(error, trace);
    console.error(error.stack);
  }

  return {
    log: (...args) => printTo(console._stdout, args),
    info: (...args) => printTo(console._stdout, args),
    debug: (...args) => printTo(console._stdout, args),
    warn: (...args) => printTo(console._stderr, args),
    error: (...args) => printTo(console._stderr, args),
    dir(value, options) {
      print(
        console._stdout,
        native.inspect(value, { customInspect: false, ...optionsFor(console._stdout), ...options }),
      );
    },
    time(label = 'default') {
      if (timers.has(`${label}`)) process.emitWarning(`Label '${label}' already exists for console.time()`);
      else timers.set(`${label}`, native.monotonicTime());
    },
    timeEnd(label = 'default') {
      printTimer('timeEnd', `${label}`, []);
      timers.delete(`${label}`);
    },
    timeLog(label = 'default', ...details) {
      printTimer('timeLog', `${label}`, details);
    },
    trace,
    assert(condition, ...args) {
      if (condition) return;
      if (typeof args[0] === 'string') console.warn(`Assertion failed: ${args[0]}`, ...args.slice(1));
      else console.warn('Assertion failed', ...args);
    },
    clear() {
      if (console._stdout.isTTY && process.env.TERM !== 'dumb') console._stdout.write('\x1b[1;1H\x1b[0J');
    },
    count(label = 'default') {
      const count = (counts.get(`${label}`) ?? 0) + 1;
      counts.set(`${label}`, count);
      console.log(`${label}: ${count}`);
    },
    countReset(label = 'default') {
      if (!counts.delete(`${label}`)) process.emitWarning(`Count for '${label}' does not exist`);
    },
    group,
    groupEnd() {
      indentation = indentation.slice(groupIndentation);
    },
    table(data, columns) {
      if (columns !== undefined) check().validateArray(columns, 'properties');
      if (typeof data !== 'object' || data === null) console.log(data);
      else console.log(require('internal/util/table')(data, columns, optionsFor(console._stdout)));
    },
    dirxml: (...args) => printTo(console._stdout, args),
    groupCollapsed: (...args) => group(...args),
  };
}

const kMethods = Symbol('methods');

function Console(stdout, stderr, ignoreErrors) {
  if (new.target === undefined && !(this instanceof Console)) return new Console(stdout, stderr, ignoreErrors);
  const options = !stdout || typeof stdout.write === 'function' ? { stdout, stderr, ignoreErrors } : stdout;
  for (const name of ['stdout', 'stderr']) {
    const stream = options[name] ?? options.stdout;
    if (typeof stream?.write !== 'function') {
      const message = `Console expects a writable stream instance for ${name}`;
      throw require('internal/errors').codedError(TypeError, 'ERR_CONSOLE_WRITABLE_STREAM', message);
    }
    Object.defineProperty(this, `_${name}`, { value: stream, writable: true, configurable: true });
  }
  const { colorMode, groupIndentation, inspectOptions } = options;
  if (colorMode !== undefined) check().validateOneOf(colorMode, 'colorMode', ['auto', true, false]);
  if (groupIndentation !== undefined) check().validateInteger(groupIndentation, 'groupIndentation', 0, 1000);
  if (inspectOptions !== undefined) check().validateObject(inspectOptions, 'options.inspectOptions');
  if (inspectOptions?.colors !== undefined && colorMode !== undefined) {
    throw require('internal/errors').ERR_INCOMPATIBLE_OPTION_PAIR('options.inspectOptions.color', 'colorMode');
  }
  Object.defineProperty(this, kMethods, { value: createMethods(this, options) });
  // A subclass may override any method, and each still works when it is taken off its console.
  for (const name of Object.keys(Console.prototype)) {
    this[name] = Object.defineProperty(this[name].bind(this), 'name', { value: name });
  }
}

const standardConsole = createMethods(native.standardConsole(), { ignoreErrors: false });

for (const name of Object.keys(standardConsole)) {
  Console.prototype[name] = function (...args) {
    (this?.[kMethods] ?? standardConsole)[name](...args);
  };
}
Object.defineProperty(Console.prototype, Symbol.toStringTag, { value: 'console', configurable: true });
Object.defineProperty(Console, Symbol.hasInstance, {
  value(object) {
    return (
      Object.prototype.isPrototypeOf.call(this.prototype, object) ||
      (this === Console && object === native.standardConsole())
    );
  },
});

// These speak only to a debugger.
Object.assign(standardConsole, { profile: ignore, profileEnd: ignore, timeStamp: ignore });

module.exports = { Console, standardConsole };
