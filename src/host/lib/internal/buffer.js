// https://nodejs.org/api/buffer.html#class-buffer
'use strict';

const native = binding('buffer');
const { byteLength: sizeOf, decode, encode, isAnyArrayBuffer, isUint8Array } = native;
const { UTF8, UTF16, encodingId, knownEncodingId, names } = require('internal/encodings');

const errors = () => require('internal/errors');
const validate = () => require('internal/validate');
const MAX = Number.MAX_SAFE_INTEGER;
const settings = { inspectMaxBytes: 50 };

// Makes a Buffer from what Uint8Array takes, with no other check.
class PlainBuffer extends Uint8Array {
  constructor(source, offset, length) {
    super(source, offset, length);
  }
}

function Buffer(value, encodingOrOffset, length) {
  if (typeof value !== 'number') return Buffer.from(value, encodingOrOffset, length);
  if (typeof encodingOrOffset === 'string') validate().validateString(value, 'string');
  return Buffer.alloc(value);
}

const proto = PlainBuffer.prototype;
proto.constructor = Buffer;
Buffer.prototype = proto;
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: PlainBuffer, configurable: true });

function checkBytes(value, name) {
  if (!isUint8Array(value)) validate().wrongType(name, ['Buffer', 'Uint8Array'], value);
}

function checkOffset(value, name, max = MAX) {
  if (typeof value !== 'number' || value >>> 0 !== value || value > max)
    validate().validateInteger(value, name, 0, max);
  return value;
}

function checkSize(size) {
  if (!(typeof size === 'number' && size >= 0 && size <= MAX)) validate().validateNumber(size, 'size', 0, MAX);
  return size;
}

// Small buffers share an ArrayBuffer.
Buffer.poolSize = 64 * 1024;
let pool;
let poolUsed = 0;
let poolSize = 0;

function reserve(size) {
  if (size <= poolSize - poolUsed) return;
  poolSize = Buffer.poolSize;
  pool = new ArrayBuffer(poolSize);
  poolUsed = 0;
}

function takeFromPool(size) {
  const buffer = new PlainBuffer(pool, poolUsed, size);
  poolUsed = (poolUsed + size + 7) & ~7;
  return buffer;
}

function allocate(size) {
  if (size < 1 || size >= Buffer.poolSize >>> 1) return new PlainBuffer(size);
  reserve(size);
  return takeFromPool(size);
}

function fromString(text, id) {
  if (text === '') return new PlainBuffer(0);
  if (text.length * 3 < Buffer.poolSize >>> 1) {
    reserve(text.length * 3);
    return takeFromPool(encode(text, id, pool, poolUsed));
  }
  return new PlainBuffer(native.encodeWhole(text, id));
}

function fromArrayLike(values) {
  if (!(values.length > 0)) return new PlainBuffer(0);
  const buffer = allocate(values.length);
  buffer.set(values);
  return buffer;
}

function fromArrayBuffer(memory, offset, length) {
  offset = +offset || 0;
  const room = memory.byteLength - offset;
  if (room < 0) throw errors().ERR_BUFFER_OUT_OF_BOUNDS('offset');
  if (length !== undefined) length = length > 0 ? +length : 0;
  if (length > room) throw errors().ERR_BUFFER_OUT_OF_BOUNDS('length');
  return new PlainBuffer(memory, offset, length);
}

Buffer.from = function from(value, encodingOrOffset, length) {
  if (typeof value === 'string') {
    const isNamed = typeof encodingOrOffset === 'string' && encodingOrOffset !== '';
    return fromString(value, isNamed ? knownEncodingId(encodingOrOffset) : UTF8);
  }
  if (typeof value === 'object' && value !== null) {
    if (isAnyArrayBuffer(value)) return fromArrayBuffer(value, encodingOrOffset, length);
    const inner = value.valueOf?.();
    if (inner !== value && inner !== null && (typeof inner === 'string' || typeof inner === 'object')) {
      return from(inner, encodingOrOffset, length);
    }
    if (value.length !== undefined || isAnyArrayBuffer(value.buffer)) {
      return typeof value.length === 'number' ? fromArrayLike(value) : new PlainBuffer(0);
    }
    if (value.type === 'Buffer' && Array.isArray(value.data)) return fromArrayLike(value.data);
    const primitive = value[Symbol.toPrimitive]?.('string');
    if (typeof primitive === 'string') return from(primitive, encodingOrOffset);
  }
  return validate().wrongType(
    'first argument',
    ['string', 'Buffer', 'ArrayBuffer', 'Array', 'Array-like Object'],
    value,
  );
};

Buffer.copyBytesFrom = function copyBytesFrom(view, offset = 0, length = MAX) {
  if (!ArrayBuffer.isView(view) || view.length === undefined) validate().wrongType('view', ['TypedArray'], view);
  const part = view.subarray(checkOffset(offset, 'offset'), offset + checkOffset(length, 'length'));
  return fromArrayLike(asBuffer(part));
};

Buffer.of = (...bytes) => new PlainBuffer(bytes);

Buffer.alloc = function alloc(size, value, encoding) {
  const buffer = new PlainBuffer(checkSize(size));
  return value === undefined || value === 0 || size === 0
    ? buffer
    : fill.call(buffer, value, 0, buffer.length, encoding);
};

Buffer.allocUnsafe = function allocUnsafe(size) {
  return allocate(checkSize(size));
};

Buffer.allocUnsafeSlow = function allocUnsafeSlow(size) {
  return new PlainBuffer(checkSize(size));
};

Buffer.isBuffer = function isBuffer(value) {
  return value instanceof Buffer;
};

Buffer.compare = function compare(one, other) {
  checkBytes(one, 'buf1');
  checkBytes(other, 'buf2');
  return native.compare(one, other);
};

Buffer.isEncoding = function isEncoding(name) {
  return typeof name === 'string' && encodingId(name) !== undefined;
};

Buffer.concat = function concat(list, length) {
  if (!Array.isArray(list)) validate().validateArray(list, 'list');
  if (list.length === 0) return new PlainBuffer(0);
  let total = 0;
  for (let i = 0; i < list.length; i++) {
    if (!isUint8Array(list[i])) checkBytes(list[i], `list[${i}]`);
    total += list[i].length;
  }
  const buffer = allocate(length === undefined ? total : checkOffset(length, 'length'));
  for (let i = 0, filled = 0; i < list.length; i++) filled += native.copy(buffer, filled, list[i]);
  if (length > total) buffer.fill(0, total);
  return buffer;
};

Buffer.byteLength = function byteLength(value, encoding) {
  if (typeof value === 'string') return sizeOf(value, encoding ? encodingId(encoding) : UTF8);
  if (ArrayBuffer.isView(value) || isAnyArrayBuffer(value)) return value.byteLength;
  return validate().wrongType('string', ['string', 'Buffer', 'ArrayBuffer'], value);
};

// The same memory as a view's, or an ArrayBuffer's.
function asBuffer(data) {
  if (data instanceof Buffer) return data;
  return ArrayBuffer.isView(data)
    ? new PlainBuffer(data.buffer, data.byteOffset, data.byteLength)
    : new PlainBuffer(data);
}

require('internal/buffer_numbers')(proto);

function writeText(buffer, id, text, start, end) {
  if (typeof text !== 'string')
    throw errors().codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'argument must be a string');
  return encode(text, id, buffer, start, end);
}

// utf8Slice, hexWrite and so on are not documented, but packages use them.
names.forEach((encoding, id) => {
  const name = id === UTF16 ? 'ucs2' : encoding;
  proto[`${name}Slice`] = function (start = 0, end = this.length) {
    if (start < 0 || end < 0 || end > this.length)
      throw errors().codedError(RangeError, 'ERR_OUT_OF_RANGE', 'Index out of range');
    return decode(this, id, +start, +end);
  };
  proto[`${name}Write`] = function (text, offset = 0, length = this.length) {
    if (offset < 0 || offset > this.length) throw errors().ERR_BUFFER_OUT_OF_BOUNDS('offset');
    return writeText(this, id, text, +offset, +offset + length);
  };
});

Object.defineProperties(proto, {
  parent: {
    enumerable: true,
    get() {
      return this instanceof Buffer ? this.buffer : undefined;
    },
  },
  offset: {
    enumerable: true,
    get() {
      return this instanceof Buffer ? this.byteOffset : undefined;
    },
  },
});

function copyIndex(value, name, max = Infinity) {
  const index = Math.floor(value) || 0;
  if (index < 0 || index > max) validate().outOfRange(name, max === Infinity ? '>= 0' : `>= 0 && <= ${max}`, index);
  return index;
}

proto.copy = function copy(target, targetStart = 0, start = 0, end = this.length) {
  if (!ArrayBuffer.isView(target)) checkBytes(target, 'target');
  targetStart = copyIndex(targetStart, 'targetStart');
  return native.copy(
    target,
    targetStart,
    this,
    copyIndex(start, 'sourceStart', this.length),
    copyIndex(end, 'sourceEnd'),
  );
};

proto.toLocaleString = proto.toString = function toString(encoding, start, end) {
  const id = encoding === undefined ? UTF8 : encodingId(encoding);
  const text = decode(this, id, +start, end === undefined ? end : +end);
  if (id === undefined && text !== '') knownEncodingId(encoding);
  return text;
};

proto.equals = function equals(other) {
  checkBytes(other, 'otherBuffer');
  return this.length === other.length && native.compare(this, other) === 0;
};

proto.inspect = proto[Symbol.for('nodejs.util.inspect.custom')] = function inspect(depth, options) {
  const hidden = this.length - settings.inspectMaxBytes;
  let text = this.toString('hex', 0, settings.inspectMaxBytes).replace(/..(?!$)/g, '$& ');
  if (hidden > 0) text += ` ... ${hidden} more byte${hidden > 1 ? 's' : ''}`;
  const keys = options
    ? native
        .namedKeys(this)
        .filter((key) => options.showHidden || Object.prototype.propertyIsEnumerable.call(this, key))
    : [];
  if (keys.length > 0) {
    const extras = Object.fromEntries(keys.map((key) => [key, this[key]]));
    const shown = require('internal/inspect').inspect(extras, { ...options, breakLength: Infinity, compact: true });
    text += `${this.length > 0 ? ', ' : ''}${shown.slice(2, -2)}`;
  }
  return `<${Object.hasOwn(this.constructor ?? {}, 'name') ? this.constructor.name : 'Buffer'} ${text}>`;
};

proto.compare = function compare(target, targetStart = 0, targetEnd, start = 0, end = this.length) {
  checkBytes(target, 'target');
  checkOffset(targetStart, 'targetStart');
  if (targetEnd !== undefined) checkOffset(targetEnd, 'targetEnd', target.length);
  checkOffset(start, 'sourceStart');
  return native.compare(this, target, start, checkOffset(end, 'sourceEnd', this.length), targetStart, targetEnd);
};

function search(buffer, value, from, end, encoding, isBackward) {
  if (typeof from === 'string') [from, end, encoding] = [undefined, undefined, from];
  else if (typeof end === 'string') [end, encoding] = [undefined, end];
  let id = UTF8;
  let size = 1;
  if (typeof value === 'number') {
    value &= 0xff;
  } else if (typeof value === 'string') {
    if (encoding !== undefined) id = knownEncodingId(encoding);
    size = sizeOf(value, id);
  } else if (isUint8Array(value)) {
    if (encoding !== undefined) id = encodingId(encoding);
    size = value.length;
  } else {
    validate().wrongType('value', ['number', 'string', 'Buffer', 'Uint8Array'], value);
  }
  end = end === undefined ? buffer.length : Math.max(0, Math.min(Math.trunc(end) || 0, buffer.length));
  from = Math.trunc(from);
  if (from !== from) from = isBackward ? buffer.length : 0;
  if (from < 0) from += buffer.length;
  if (size === 0) return Math.max(0, Math.min(from, end));
  let start = isBackward || from < 0 ? 0 : from;
  if (isBackward) end = Math.min(end, from + size);
  for (;;) {
    const found = native.search(buffer, start, end, value, id, isBackward);
    if (found < 0) return -1;
    if (id !== UTF16 || (start + found) % 2 === 0) return start + found;
    if (isBackward) end = found + size - 1;
    else start += found + 1;
  }
}

proto.indexOf = function indexOf(value, from, end, encoding) {
  return search(this, value, from, end, encoding, false);
};

proto.lastIndexOf = function lastIndexOf(value, from, end, encoding) {
  return search(this, value, from, end, encoding, true);
};

proto.includes = function includes(value, from, end, encoding) {
  return search(this, value, from, end, encoding, false) >= 0;
};

function fill(value, start, end, encoding) {
  let id = UTF8;
  if (typeof value === 'string') {
    if (start === undefined || typeof start === 'string') [start, end, encoding] = [undefined, undefined, start];
    else if (typeof end === 'string') [end, encoding] = [undefined, end];
    if (encoding !== undefined && encoding !== null && encoding !== '') {
      validate().validateString(encoding, 'encoding');
      id = knownEncodingId(encoding);
    }
  }
  if (start === undefined) end = undefined;
  else checkOffset(start, 'offset');
  if (end !== undefined) checkOffset(end, 'end', this.length);
  if (value === '' || (typeof value !== 'string' && !ArrayBuffer.isView(value))) {
    return Uint8Array.prototype.fill.call(this, value, start, end);
  }
  if (!native.fill(this, start, end, value, id)) validate().wrongValue('value', value);
  return this;
}
proto.fill = fill;

proto.write = function write(text, offset, length, encoding) {
  if (offset === undefined) return writeText(this, UTF8, text);
  if (length === undefined && typeof offset === 'string')
    return writeText(this, offset ? knownEncodingId(offset) : UTF8, text);
  checkOffset(offset, 'offset', this.length);
  let end;
  if (typeof length === 'string') encoding = length;
  else if (length !== undefined) end = offset + checkOffset(length, 'length', this.length);
  return writeText(this, encoding ? knownEncodingId(encoding) : UTF8, text, offset, end);
};

proto.toJSON = function toJSON() {
  return { type: 'Buffer', data: Array.from(this) };
};

function relativeIndex(index, length) {
  index = Math.trunc(index) || 0;
  return index < 0 ? Math.max(index + length, 0) : Math.min(index, length);
}

proto.subarray = function subarray(start, end) {
  const length = this.length;
  start = relativeIndex(start, length);
  end = end === undefined ? length : relativeIndex(end, length);
  return new PlainBuffer(this.buffer, this.byteOffset + start, end > start ? end - start : 0);
};

proto.slice = function slice(start, end) {
  return this.subarray(start, end);
};

for (const bits of [16, 32, 64]) {
  proto[`swap${bits}`] = function () {
    if (this.length % (bits / 8) === 0) return native.swap(this, bits / 8);
    throw errors().codedError(RangeError, 'ERR_INVALID_BUFFER_SIZE', `Buffer size must be a multiple of ${bits}-bits`);
  };
}

module.exports = { Buffer, PlainBuffer, allocate, asBuffer, checkBytes, fromString, settings };
