// Errors that carry a `code`. https://nodejs.org/api/errors.html#nodejs-error-codes
// Each row of the table becomes an exported function that returns the error: `throw errors.ERR_OUT_OF_RANGE(...)`.
'use strict';

const inspect = (value, options) => require('internal/inspect').inspect(value, options);

function shorten(text, limit, kept = limit) {
  return text.length > limit ? `${text.slice(0, kept)}...` : text;
}

function listOf(items, conjunction = 'or') {
  if (items.length < 3) return items.join(` ${conjunction} `);
  return `${items.slice(0, -1).join(', ')}, ${conjunction} ${items.at(-1)}`;
}

function describe(value) {
  if (value === null || value === undefined) return `${value}`;
  switch (typeof value) {
    case 'function':
      return `function ${value.name}`;
    case 'object':
      if (value.constructor && 'name' in value.constructor) return `an instance of ${value.constructor.name}`;
      return inspect(value, { depth: -1 });
    case 'string': {
      const text = shorten(value, 28, 25);
      return `type string (${text.includes("'") ? JSON.stringify(text) : `'${text}'`})`;
    }
    case 'bigint':
      return `type bigint (${value}n)`;
    default:
      return `type ${typeof value} (${Object.is(value, -0) ? '-0' : String(value)})`;
  }
}

const roleOf = (name) => (name.includes('.') ? 'property' : 'argument');

// `expected` holds names of primitive types, names of classes, and phrases.
function wrongType(name, expected, actual) {
  const types = [];
  const classes = [];
  const phrases = [];
  for (const item of [expected].flat()) {
    if (/^(string|number|boolean|bigint|symbol|[fF]unction|[oO]bject)$/.test(item)) types.push(item.toLowerCase());
    else (/^[A-Z][a-zA-Z0-9]*$/.test(item) ? classes : phrases).push(item);
  }
  if (classes.length > 0 && types.includes('object')) {
    types.splice(types.indexOf('object'), 1);
    classes.push('Object');
  }
  const choices = [];
  if (types.length > 0) choices.push(`${types.length > 1 ? 'one of' : 'of'} type ${listOf(types)}`);
  if (classes.length > 0) choices.push(`an instance of ${listOf(classes)}`);
  if (phrases.length > 1) choices.push(`one of ${listOf(phrases)}`);
  if (phrases.length === 1) choices.push(`${phrases[0].toLowerCase() === phrases[0] ? '' : 'an '}${phrases[0]}`);
  const subject = name.endsWith(' argument') ? name : `"${name}" ${roleOf(name)}`;
  return `The ${subject} must be ${choices.join(' or ')}. Received ${describe(actual)}`;
}

function outOfRange(name, range, value) {
  const isHuge = (Number.isInteger(value) || typeof value === 'bigint') && (value > 2 ** 32 || value < -(2 ** 32));
  const received = isHuge
    ? String(value).replace(/(?<=[^-])(?=(?:.{3})+$)/g, '_') + (typeof value === 'bigint' ? 'n' : '')
    : inspect(value);
  return `The value of "${name}" is out of range. It must be ${range}. Received ${received}`;
}

function missingArguments(...names) {
  const quoted = names.map((choices) => `"${[choices].flat().join('" or "')}"`);
  return `The ${listOf(quoted, 'and')} argument${names.length > 1 ? 's' : ''} must be specified`;
}

// code: [class, message or a function that words it]
const table = {
  ERR_AMBIGUOUS_ARGUMENT: [TypeError, (name, why) => `The "${name}" argument is ambiguous. ${why}`],
  ERR_BUFFER_OUT_OF_BOUNDS: [
    RangeError,
    (name) => (name ? `"${name}" is outside of buffer bounds` : 'Attempt to access memory outside buffer bounds'),
  ],
  ERR_FEATURE_UNAVAILABLE_ON_PLATFORM: [TypeError, (name) => `Retrace does not support ${name}`],
  ERR_ILLEGAL_CONSTRUCTOR: [TypeError, 'Illegal constructor'],
  ERR_INCOMPATIBLE_OPTION_PAIR: [
    TypeError,
    (one, other) => `Option "${one}" cannot be used in combination with option "${other}"`,
  ],
  ERR_INVALID_ARG_TYPE: [TypeError, wrongType],
  ERR_INVALID_ARG_VALUE: [
    TypeError,
    (name, value, why = 'is invalid') =>
      `The ${roleOf(name)} '${name}' ${why}. Received ${shorten(inspect(value), 128)}`,
  ],
  ERR_INVALID_RETURN_VALUE: [
    TypeError,
    (expected, name, value) =>
      `Expected ${expected} to be returned from the "${name}" function but got ${describe(value)}.`,
  ],
  ERR_INVALID_STATE: [Error, (why) => `Invalid state: ${why}`],
  ERR_INVALID_THIS: [TypeError, (type) => `Value of "this" must be of type ${type}`],
  ERR_METHOD_NOT_IMPLEMENTED: [Error, (name) => `The ${name} method is not implemented`],
  ERR_MISSING_ARGS: [TypeError, missingArguments],
  ERR_OUT_OF_RANGE: [RangeError, outOfRange],
  ERR_UNKNOWN_ENCODING: [TypeError, (name) => `Unknown encoding: ${typeof name === 'string' ? name : inspect(name)}`],
  ERR_UNKNOWN_SIGNAL: [TypeError, (name) => `Unknown signal: ${name}`],
  ERR_USE_AFTER_CLOSE: [Error, (name) => `${name} was closed`],
};

function codedToString() {
  return `${this.name} [${this.code}]: ${this.message}`;
}

// An error with any code, for one that a single module throws. The stack starts at the caller of `boundary`.
function codedError(Class, code, message, boundary = codedError) {
  const error = new Class(message);
  Error.captureStackTrace(error, boundary);
  // The stack is worded when first read, and its first line alone has the code.
  error.name = `${error.name} [${code}]`;
  void error.stack;
  delete error.name;
  error.code = code;
  return Object.defineProperty(error, 'toString', { value: codedToString, writable: true, configurable: true });
}

for (const code in table) {
  exports[code] = function create(...details) {
    const [Class, message] = table[code];
    return codedError(Class, code, typeof message === 'string' ? message : message(...details), create);
  };
}

class AbortError extends Error {
  constructor(message = 'The operation was aborted', options = undefined) {
    super(message, options);
    this.code = 'ABORT_ERR';
    this.name = 'AbortError';
  }
}

// "ENOENT: no such file or directory, rename 'a' -> 'b'". `errno` is libuv's, so negative.
function uvException(errno, syscall, path, dest) {
  const { errorName, errorMessage } = binding('util');
  const code = errorName(errno);
  const places = (path === undefined ? '' : ` '${path}'`) + (dest === undefined ? '' : ` -> '${dest}'`);
  const error = new Error(`${code}: ${errorMessage(errno)}, ${syscall}${places}`);
  Error.captureStackTrace(error, uvException);
  Object.assign(error, { errno, code, syscall });
  if (path !== undefined) error.path = `${path}`;
  if (dest !== undefined) error.dest = `${dest}`;
  return error;
}

// "kill ESRCH"
function errnoException(errno, syscall, detail) {
  const code = binding('util').errorName(errno);
  const error = new Error(detail ? `${syscall} ${code} ${detail}` : `${syscall} ${code}`);
  Error.captureStackTrace(error, errnoException);
  return Object.assign(error, { errno, code, syscall });
}

Object.assign(exports, { AbortError, codedError, describe, errnoException, uvException });
