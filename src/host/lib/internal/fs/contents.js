// The synchronous functions that open, read and write files, and the parsing of their arguments.
'use strict';

const native = binding('fs');
const { UTF8, encodingId, knownEncodingId } = require('internal/encodings');
const {
  check,
  fail,
  getBoolean,
  getDescriptor,
  getFlags,
  getMode,
  getModeBits,
  getOptions,
  getPath,
  isDescriptor,
} = require('internal/fs/arguments');

const buffers = () => require('internal/buffer');
const validate = () => require('internal/validate');

function openSync(path, flags, mode) {
  path = getPath(path);
  return check(native.open(path, getFlags(flags), getMode(mode, 0o666)), 'open', path);
}

function closeSync(fd) {
  check(native.close(getDescriptor(fd)), 'close');
}

function checkCount(value, name, max) {
  if (typeof value !== 'number' || value >>> 0 !== value) validate().validateInteger(value, name, 0);
  if (value > max) validate().outOfRange(name, `<= ${max}`, value);
}

function readPosition(position) {
  if (position === undefined || position === null) return -1;
  if (typeof position === 'number') validate().validateInteger(position, 'position', -1);
  else if (typeof position !== 'bigint') validate().wrongType('position', ['integer', 'bigint'], position);
  else if (position < -1n || position >= 2n ** 63n)
    validate().outOfRange('position', `>= -1 && <= ${2n ** 63n - 1n}`, position);
  return position;
}

// What follows the buffer is either three numbers or an object that has them.
function parseRead(buffer, offset, length, position) {
  if (!ArrayBuffer.isView(buffer)) validate().validateBuffer(buffer);
  if (typeof offset === 'object' && offset !== null) {
    validate().validateObject(offset, 'options');
    ({ offset, length, position } = offset);
  }
  offset ??= 0;
  checkCount(offset, 'offset', Infinity);
  length = length === undefined ? buffer.byteLength - offset : length | 0;
  if (length !== 0) {
    if (buffer.byteLength === 0) validate().wrongValue('buffer', buffer, 'is empty and cannot be written');
    if (length < 0) validate().outOfRange('length', '>= 0', length);
    checkCount(length, 'length', buffer.byteLength - offset);
  }
  return { start: offset, end: offset + length, position: readPosition(position) };
}

function readSync(fd, buffer, offset, length, position) {
  getDescriptor(fd);
  const range = parseRead(buffer, offset, length, position);
  return range.start === range.end ? 0 : check(native.read(fd, buffer, range.start, range.end, range.position), 'read');
}

function checkData(data, name) {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data))
    validate().wrongType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
}

const writePosition = (position) => (Number.isSafeInteger(position) || typeof position === 'bigint' ? position : -1);

// A string is followed by a position and an encoding; a buffer, by what follows one that is read into.
function parseWrite(data, offset, length, position) {
  checkData(data, 'buffer');
  if (typeof data === 'string')
    return { data, encoding: encodingId(length ?? 'utf8'), position: writePosition(offset) };
  if (typeof offset === 'object' && offset !== null) ({ offset, length, position } = offset);
  offset ??= 0;
  const size = data.byteLength;
  checkCount(offset, 'offset', size);
  if (typeof length !== 'number') length = size - offset;
  if (length < 0) validate().outOfRange('length', '>= 0', length);
  checkCount(length, 'length', size - offset);
  if (length !== size) data = new Uint8Array(data.buffer, data.byteOffset + offset, length);
  return { data, encoding: undefined, position: writePosition(position) };
}

function writeSync(fd, data, offset, length, position) {
  getDescriptor(fd);
  const request = parseWrite(data, offset, length, position);
  return check(native.write(fd, request.data, request.encoding, request.position, false), 'write');
}

function viewsAsBuffers(views) {
  if (!Array.isArray(views) || !views.every(ArrayBuffer.isView))
    validate().wrongType('buffers', 'ArrayBufferView[]', views);
  return views.map(buffers().asBuffer);
}

// Vectors go through one buffer.
const gather = (views) => buffers().Buffer.concat(viewsAsBuffers(views));

function scatter(whole, size, views) {
  let at = 0;
  for (const buffer of viewsAsBuffers(views)) at += whole.copy(buffer, 0, at, size);
  return size;
}

function readvSync(fd, views, position) {
  const whole = gather(views);
  return scatter(whole, readSync(fd, whole, 0, whole.length, writePosition(position)), views);
}

function writevSync(fd, views, position) {
  return writeSync(fd, gather(views), 0, undefined, position);
}

function finishContents(contents, path) {
  if (typeof contents === 'string') return contents;
  if (typeof contents === 'object') return new (buffers().PlainBuffer)(contents);
  if (contents < 0) fail(contents, 'read', path);
  throw require('internal/errors').codedError(
    RangeError,
    'ERR_FS_FILE_TOO_LARGE',
    `File size (${contents}) is greater than 2 GiB`,
  );
}

// Node names the path in a failure to read only when that is asynchronous.
function readWhole(file, options, namesPath) {
  const { encoding, flag } = options;
  const id = encoding ? knownEncodingId(encoding) : undefined;
  if (isDescriptor(file)) return finishContents(native.readAll(file, id));
  const path = getPath(file);
  const fd = check(native.open(path, getFlags(flag), 0o666), 'open', path);
  try {
    return finishContents(native.readAll(fd, id), namesPath ? path : undefined);
  } finally {
    native.close(fd);
  }
}

function readFileSync(file, options) {
  return readWhole(file, getOptions(options), false);
}

function parseWriteFile(data, options, defaultFlag) {
  const { encoding, flag, flush, mode, signal } = getOptions(options);
  checkData(data, 'data');
  return {
    encoding: encoding && typeof data === 'string' ? knownEncodingId(encoding) : UTF8,
    flags: getFlags(flag || defaultFlag),
    flush: getBoolean(flush ?? undefined, 'options.flush'),
    mode: getMode(mode, 0o666),
    signal,
  };
}

function writeWhole(file, data, { encoding, flags, flush, mode }) {
  const fd = isDescriptor(file) ? file : openSync(file, flags, mode);
  const status = native.write(fd, data, encoding, -1, true);
  const flushed = status >= 0 && flush ? native.sync(fd, false) : 0;
  const closed = fd === file ? 0 : native.close(fd);
  check(status, 'write');
  check(flushed, 'fsync');
  check(closed, 'close');
}

function writeFileSync(file, data, options) {
  writeWhole(file, data, parseWriteFile(data, options, 'w'));
}

function appendFileSync(file, data, options) {
  writeWhole(file, data, parseWriteFile(data, options, 'a'));
}

function ftruncateSync(fd, length = 0) {
  validate().validateInteger(length, 'len');
  check(native.ftruncate(getDescriptor(fd), Math.max(length, 0)), 'ftruncate');
}

function truncateSync(path, length) {
  const fd = openSync(path, 'r+');
  try {
    ftruncateSync(fd, length);
  } finally {
    closeSync(fd);
  }
}

function fsyncSync(fd) {
  check(native.sync(getDescriptor(fd), false), 'fsync');
}

function fdatasyncSync(fd) {
  check(native.sync(getDescriptor(fd), true), 'fdatasync');
}

function copyFileSync(source, target, mode) {
  source = getPath(source, 'src');
  target = getPath(target, 'dest');
  check(native.copyFile(source, target, getModeBits(mode)), 'copyfile', source, target);
}

module.exports = {
  gather,
  parseRead,
  parseWrite,
  parseWriteFile,
  readWhole,
  scatter,
  writePosition,
  writeWhole,
  sync: {
    appendFileSync,
    closeSync,
    copyFileSync,
    fdatasyncSync,
    fsyncSync,
    ftruncateSync,
    openSync,
    readFileSync,
    readSync,
    readvSync,
    truncateSync,
    writeFileSync,
    writeSync,
    writevSync,
  },
};
