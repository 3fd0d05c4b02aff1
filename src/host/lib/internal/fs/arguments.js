// The arguments that many functions of `fs` take, and the results that many give.
'use strict';

const { LATIN1, UTF8, encodingId } = require('internal/encodings');

const errors = () => require('internal/errors');
const validate = () => require('internal/validate');
const NO_OPTIONS = Object.freeze({});

function fail(status, syscall, path, dest) {
  throw errors().uvException(status, syscall, path, dest);
}

// A binding's result, unless it is a failure.
function check(result, syscall, path, dest) {
  return typeof result === 'number' && result < 0 ? fail(result, syscall, path, dest) : result;
}

// A string or a Buffer.
function getPath(path, name = 'path') {
  if (typeof path === 'string' && !path.includes('\0')) return path;
  if (binding('buffer').isUint8Array(path)) {
    if (!path.includes(0)) return require('internal/buffer').asBuffer(path);
  } else if (path?.href && path.protocol && path.auth === undefined && path.path === undefined) {
    return getPath(require('url').fileURLToPath(path), name);
  } else if (typeof path !== 'string') {
    validate().wrongType(name, ['string', 'Buffer', 'URL'], path);
  }
  return validate().wrongValue(name, path, 'must be a string, Uint8Array, or URL without null bytes');
}

const isDescriptor = (value) => typeof value === 'number' && (value | 0) === value;

function getDescriptor(fd) {
  if (!isDescriptor(fd) || fd < 0) validate().validateInt32(fd, 'fd', 0);
  return fd;
}

// Options may be just an encoding.
function getOptions(options) {
  if (options === undefined || options === null || typeof options === 'function') return NO_OPTIONS;
  if (typeof options === 'string') options = { encoding: options };
  else if (typeof options !== 'object') validate().wrongType('options', ['string', 'Object'], options);
  const { encoding, signal } = options;
  if (encoding && encoding !== 'buffer' && encodingId(encoding) === undefined) {
    validate().wrongValue('encoding', encoding, 'is invalid encoding');
  }
  if (signal !== undefined) validate().validateAbortSignal(signal, 'options.signal');
  return options;
}

function getBoolean(value, name, fallback = false) {
  if (value === undefined) return fallback;
  if (typeof value !== 'boolean') validate().validateBoolean(value, name);
  return value;
}

let constants;
const getConstants = () => (constants ??= binding('constants').fs());

function getFlags(flags) {
  if (flags === 'r' || flags === undefined || flags === null) return 0;
  if (typeof flags === 'number') {
    validate().validateInt32(flags, 'flags');
    return flags;
  }
  const { O_APPEND, O_CREAT, O_EXCL, O_RDONLY, O_RDWR, O_SYNC, O_TRUNC, O_WRONLY } = getConstants();
  const updates = typeof flags === 'string' && flags.endsWith('+');
  const writing = O_CREAT | (updates ? O_RDWR : O_WRONLY);
  // biome-ignore format: a table.
  switch (updates ? flags.slice(0, -1) : flags) {
    case 'w': return writing | O_TRUNC;
    case 'a': return writing | O_APPEND;
    case 'r': return O_RDWR;
    case 'rs': case 'sr': return (updates ? O_RDWR : O_RDONLY) | O_SYNC;
    case 'wx': case 'xw': return writing | O_TRUNC | O_EXCL;
    case 'ax': case 'xa': return writing | O_APPEND | O_EXCL;
    case 'as': case 'sa': return writing | O_APPEND | O_SYNC;
  }
  return validate().wrongValue('flags', flags);
}

function getMode(mode, fallback, name = 'mode') {
  mode ??= fallback;
  if (typeof mode === 'string') {
    if (!/^[0-7]+$/.test(mode))
      validate().wrongValue(name, mode, 'must be a 32-bit unsigned integer or an octal string');
    mode = parseInt(mode, 8);
  }
  if (typeof mode !== 'number' || mode >>> 0 !== mode) validate().validateUint32(mode, name);
  return mode;
}

// The mode of access() and copyFile().
function getModeBits(mode) {
  mode ??= 0;
  if (typeof mode !== 'number')
    throw errors().codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'mode must be int32 or null/undefined');
  if (!(mode > -1 && mode < 8))
    throw errors().codedError(RangeError, 'ERR_OUT_OF_RANGE', 'mode is out of range: >= 0 && <= 7');
  return mode | 0;
}

function toUnixTimestamp(time, name = 'time') {
  if (typeof time === 'string' && !Number.isNaN(+time)) return +time;
  if (Number.isFinite(time)) return time < 0 ? Date.now() / 1000 : time;
  if (Object.prototype.toString.call(time) === '[object Date]') return time.getTime() / 1000;
  return validate().wrongType(name, ['Date', 'Time in seconds'], time);
}

// A binding gives a name as a string. If a Buffer is wanted, that is in Latin-1, which loses nothing.
const nameEncoding = (encoding) => (!encoding ? UTF8 : encoding === 'buffer' ? LATIN1 : encodingId(encoding));
const finishName = (name, encoding) =>
  encoding === 'buffer' ? require('internal/buffer').fromString(name, LATIN1) : name;

// Works on bytes if either is a Buffer, since a file's name need not be UTF-8.
function childPath(directory, name) {
  if (typeof directory === 'string' && typeof name === 'string') return require('path').join(directory, name);
  const { Buffer } = require('internal/buffer');
  return Buffer.concat([directory, '/', name].map((part) => Buffer.from(part)));
}

function checkAborted(signal) {
  if (signal?.aborted) throw new (errors().AbortError)(undefined, { cause: signal.reason });
}

module.exports = {
  // Linux's numbers, which are the same on every processor.
  ENOENT: -2,
  EEXIST: -17,
  ENOTDIR: -20,
  check,
  checkAborted,
  childPath,
  fail,
  finishName,
  getBoolean,
  getConstants,
  getDescriptor,
  getFlags,
  getMode,
  getModeBits,
  getOptions,
  getPath,
  isDescriptor,
  nameEncoding,
  toUnixTimestamp,
};
