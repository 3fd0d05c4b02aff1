// https://nodejs.org/api/util.html
'use strict';

const native = binding('util');
const check = () => require('internal/validate');

function inherits(constructor, superConstructor) {
  if (constructor === undefined || constructor === null) check().wrongType('ctor', 'Function', constructor);
  if (superConstructor === undefined || superConstructor === null) {
    check().wrongType('superCtor', 'Function', superConstructor);
  }
  if (superConstructor.prototype === undefined) check().wrongType('superCtor.prototype', 'Object', undefined);
  Object.defineProperty(constructor, 'super_', { value: superConstructor, writable: true, configurable: true });
  Object.setPrototypeOf(constructor.prototype, superConstructor.prototype);
}

const warnedCodes = new Set();

function deprecate(fn, message, code, { modifyPrototype = true } = {}) {
  if (code !== undefined) check().validateString(code, 'code');
  let hasWarned = false;
  function deprecated(...args) {
    if (!hasWarned && !process.noDeprecation) {
      hasWarned = true;
      if (!warnedCodes.has(code)) process.emitWarning(message, 'DeprecationWarning', code, deprecated);
      if (code !== undefined) warnedCodes.add(code);
    }
    return new.target ? Reflect.construct(fn, args, new.target) : Reflect.apply(fn, this, args);
  }
  if (!modifyPrototype) return deprecated;
  if (fn.prototype) deprecated.prototype = fn.prototype;
  return Object.defineProperty(Object.setPrototypeOf(deprecated, fn), 'length', { value: fn.length });
}

function debuglog(section, onFirstUse) {
  const name = section.toUpperCase();
  let isEnabled;
  const enabled = () =>
    (isEnabled ??= (process.env.NODE_DEBUG ?? '')
      .split(',')
      .some(
        (pattern) => pattern && new RegExp(`^${pattern.split('*').map(RegExp.escape).join('.*')}$`, 'i').test(name),
      ));
  const withState = (log) =>
    Object.defineProperty(log, 'enabled', { get: enabled, enumerable: true, configurable: true });
  function print(...args) {
    if (!enabled()) return;
    const options = { colors: require('internal/util/colors').wantsColors(process.stderr) };
    process.stderr.write(
      `${name} ${native.inspect(process.pid, options)}: ${native.formatWithOptions(options, ...args)}\n`,
    );
  }
  return withState((...args) => {
    const callback = onFirstUse;
    onFirstUse = undefined;
    if (typeof callback === 'function') callback(withState(print));
    print(...args);
  });
}

const kPromisified = Symbol.for('nodejs.util.promisify.custom');

function promisify(original) {
  if (typeof original !== 'function') check().validateFunction(original, 'original');
  const mark = (fn) => Object.defineProperty(fn, kPromisified, { value: fn, configurable: true });
  const custom = original[kPromisified];
  if (custom) {
    if (typeof custom !== 'function') check().validateFunction(custom, 'util.promisify.custom');
    return mark(custom);
  }
  function promisified(...args) {
    return new Promise((resolve, reject) => {
      original.call(this, ...args, (error, value) => (error ? reject(error) : resolve(value)));
    });
  }
  Object.setPrototypeOf(promisified, Object.getPrototypeOf(original));
  return Object.defineProperties(mark(promisified), Object.getOwnPropertyDescriptors(original));
}
promisify.custom = kPromisified;

function callbackify(original) {
  check().validateFunction(original, 'original');
  function callbackified(...args) {
    check().validateFunction(args.at(-1), 'last argument');
    const callback = args.pop().bind(this);
    const falsy = (reason) => {
      const { codedError } = require('internal/errors');
      return Object.assign(codedError(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value'), {
        reason,
      });
    };
    original.apply(this, args).then(
      (value) => process.nextTick(callback, null, value),
      (reason) => process.nextTick(callback, reason || falsy(reason)),
    );
  }
  const properties = Object.getOwnPropertyDescriptors(original);
  if (typeof properties.length?.value === 'number') properties.length.value++;
  if (typeof properties.name?.value === 'string') properties.name.value += 'Callbackified';
  return Object.defineProperties(callbackified, properties);
}

function checkErrno(errno) {
  check().validateNumber(errno, 'err');
  if (errno >= 0 || !Number.isSafeInteger(errno)) check().outOfRange('err', 'a negative integer', errno);
  return errno;
}

function getCallSites(count = 10) {
  if (typeof count === 'object') count = 10;
  check().validateInteger(count, 'frameCount', 1, 200);
  const sites = require('internal/util/call_sites')(count, getCallSites);
  return sites.map((site) => ({
    __proto__: null,
    functionName: site.getFunctionName() ?? '',
    scriptName: site.getFileName(),
    lineNumber: site.getLineNumber(),
    column: site.getColumnNumber(),
    columnNumber: site.getColumnNumber(),
  }));
}

module.exports = {
  callbackify,
  debug: debuglog,
  debuglog,
  deprecate,
  format: native.format,
  getCallSites,
  inherits,
  promisify,
  isArray: Array.isArray,

  _errnoException: (errno, syscall, detail) => require('internal/errors').errnoException(errno, syscall, detail),
  _extend(target, source) {
    if (typeof source === 'object' && source !== null) for (const key of Object.keys(source)) target[key] = source[key];
    return target;
  },
  async aborted(signal, resource) {
    check().validateAbortSignal(signal ?? null, 'signal');
    if (Object(resource) !== resource) check().validateObject(resource, 'resource');
    if (!signal.aborted) await new Promise((resolve) => require('events').addAbortListener(signal, resolve));
  },
  convertProcessSignalToExitCode(signal) {
    const { signals } = require('os').constants;
    check().validateOneOf(signal, 'signalCode', Object.keys(signals));
    return 128 + signals[signal];
  },
  diff: (actual, expected) => require('internal/util/diff').diff(actual, expected),
  formatWithOptions(options, ...args) {
    if (typeof options !== 'object' || options === null) check().validateObject(options, 'inspectOptions');
    return native.formatWithOptions(options, ...args);
  },
  getSystemErrorMap: () =>
    new Map(native.errorNumbers().map((errno) => [errno, [native.errorName(errno), native.errorMessage(errno)]])),
  getSystemErrorMessage: (errno) => native.errorMessage(checkErrno(errno)),
  getSystemErrorName: (errno) => native.errorName(checkErrno(errno)),
  isDeepStrictEqual: (one, other, skipsPrototypes) =>
    skipsPrototypes ? native.isDeepStrictEqualButForPrototypes(one, other) : native.isDeepStrictEqual(one, other),
  markPromiseAsHandled(promise) {
    if (!binding('types').isPromise(promise)) check().wrongType('promise', 'Promise', promise);
    native.markHandled(promise);
  },
  parseArgs: (config) => require('internal/util/parse_args')(config),
  parseEnv: (content) => require('internal/util/parse_env')(content),
  stripVTControlCharacters: (text) => require('internal/util/colors').stripVTControlCharacters(text),
  styleText: (format, text, options) => require('internal/util/colors').styleText(format, text, options),
  toUSVString: (text) => `${text}`.toWellFormed(),
};

require('internal/unsupported').unsupported(
  'util',
  '_exceptionWithHostPort debounce throttle setTraceSigInt transferableAbortController transferableAbortSignal MIMEType MIMEParams',
  module.exports,
);

const { defineLazily, defineLazy } = require('internal/lazy');
defineLazily(module.exports, 'internal/inspect', ['inspect']);
defineLazily(module.exports, 'internal/text_encoding', ['TextDecoder', 'TextEncoder']);
defineLazy(module.exports, 'types', () => binding('types'));
