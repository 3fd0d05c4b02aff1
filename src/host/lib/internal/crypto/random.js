// Random bytes, integers and UUIDs.
'use strict';

const { fillRandomly } = binding('crypto');
const { decode, isAnyArrayBuffer } = binding('buffer');
const { HEX } = require('internal/encodings');

const validate = () => require('internal/validate');
const MAX_SIZE = 2 ** 31 - 1;

function deliver(result, callback) {
  validate().validateFunction(callback, 'callback');
  require('internal/completions')(() => callback(null, result));
}

function randomBytes(size, callback) {
  validate().validateNumber(size, 'size', 0, MAX_SIZE);
  const bytes = fillRandomly(new (require('internal/buffer').PlainBuffer)(size));
  return callback === undefined ? bytes : deliver(bytes, callback);
}

function randomFillSync(target, offset = 0, count = undefined) {
  if (!ArrayBuffer.isView(target) && !isAnyArrayBuffer(target))
    validate().wrongType('buf', ['ArrayBuffer', 'ArrayBufferView'], target);
  const inBytes = (value, name, max) => {
    validate().validateNumber(value, name);
    value *= target.BYTES_PER_ELEMENT ?? 1;
    validate().validateNumber(value, name, 0, max);
    return Math.floor(value);
  };
  const start = inBytes(offset, 'offset', Math.min(target.byteLength, MAX_SIZE));
  const end =
    start +
    (count === undefined ? Math.min(target.byteLength - start, MAX_SIZE + 1) : inBytes(count, 'size', MAX_SIZE));
  if (end > target.byteLength) validate().outOfRange('size + offset', `<= ${target.byteLength}`, end);
  validate().validateNumber(end - start, 'size', 0, MAX_SIZE);
  return fillRandomly(target, start, end);
}

function randomFill(...args) {
  const callback = args.pop();
  deliver(randomFillSync(...args), callback);
}

// Small requests share one system call. Gives the place of `count` bytes that nothing else will use.
let supply;
let used = Infinity;

function draw(count) {
  supply ??= new Uint8Array(1024);
  if (used + count > supply.length) {
    fillRandomly(supply);
    used = 0;
  }
  used += count;
  return used - count;
}

function randomInt(min, max, callback) {
  if (max === undefined || typeof max === 'function') [min, max, callback] = [0, min, max];
  if (!Number.isSafeInteger(min)) validate().wrongType('min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) validate().wrongType('max', 'a safe integer', max);
  if (max <= min) validate().outOfRange('max', `greater than the value of "min" (${min})`, max);
  const range = max - min;
  if (range >= 2 ** 48) validate().outOfRange('max - min', `<= ${2 ** 48 - 1}`, range);
  // Values past the last whole multiple of the range would favour small results.
  let value;
  do {
    value = 0;
    for (let at = draw(6), end = at + 6; at < end; at++) value = value * 256 + supply[at];
  } while (value >= 2 ** 48 - (2 ** 48 % range));
  return callback === undefined ? min + (value % range) : deliver(min + (value % range), callback);
}

function uuid(version, options) {
  if (options !== undefined) validate().validateObject(options, 'options');
  const at = draw(16);
  if (version === 7)
    for (let i = 5, time = Date.now(); i >= 0; i--, time = Math.floor(time / 256)) supply[at + i] = time % 256;
  supply[at + 6] = (version << 4) | (supply[at + 6] & 0x0f);
  supply[at + 8] = 0x80 | (supply[at + 8] & 0x3f);
  const text = decode(supply, HEX, at, at + 16);
  return `${text.slice(0, 8)}-${text.slice(8, 12)}-${text.slice(12, 16)}-${text.slice(16, 20)}-${text.slice(20)}`;
}

function getRandomValues(array) {
  if (!ArrayBuffer.isView(array) || !/int/i.test(array[Symbol.toStringTag])) {
    throw new DOMException('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
  }
  if (array.byteLength > 65536)
    throw new DOMException('The requested length exceeds 65,536 bytes', 'QuotaExceededError');
  return fillRandomly(array);
}

module.exports = {
  getRandomValues,
  randomBytes,
  randomFill,
  randomFillSync,
  randomInt,
  randomUUID: (options) => uuid(4, options),
  randomUUIDv7: (options) => uuid(7, options),
};
