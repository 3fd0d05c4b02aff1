// v8.serialize and v8.deserialize, in version 15 of V8's format: tools keep their caches in it, and may share them with
// Node. A value is a tag and then its contents. Objects are numbered as they begin, for later references to them.
'use strict';

const { Buffer } = require('internal/buffer');

const types = binding('types');
const { isOrdinaryObject } = binding('util');

const HEADER = [0xff, 15];
const ERRORS = { E: EvalError, R: RangeError, F: ReferenceError, S: SyntaxError, T: TypeError, U: URIError };
const REGEXP_FLAGS = 'gimyusldv'; // From the lowest bit.
// biome-ignore format: their order is the format's.
const VIEWS = [
  Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array,
  DataView, Buffer, BigInt64Array, BigUint64Array, Float16Array,
];
const UNCLONEABLE = [
  'isProxy',
  'isPromise',
  'isWeakMap',
  'isWeakSet',
  'isSymbolObject',
  'isGeneratorObject',
  'isSharedArrayBuffer',
];

class Writer {
  #bytes = Buffer.allocUnsafeSlow(256);
  #size = 0;
  #ids = new Map();

  // Gives where to write.
  #reserve(count) {
    if (this.#size + count > this.#bytes.length) this.#bytes = Buffer.concat([this.#bytes], 2 * (this.#size + count));
    this.#size += count;
    return this.#size - count;
  }

  #byte(byte) {
    const at = this.#reserve(1);
    this.#bytes[at] = byte;
  }

  #tag(tag, first, second) {
    this.#byte(tag.charCodeAt(0));
    if (first !== undefined) this.#varint(first);
    if (second !== undefined) this.#varint(second);
  }

  #varint(number) {
    for (; number > 0x7f; number >>>= 7) this.#byte(number | 0x80);
    this.#byte(number);
  }

  #raw(bytes) {
    const at = this.#reserve(bytes.length);
    this.#bytes.set(bytes, at);
  }

  #double(tag, number) {
    this.#tag(tag);
    const at = this.#reserve(8);
    this.#bytes.writeDoubleLE(number, at);
  }

  #bigint(tag, number) {
    const hex = number === 0n ? '' : (number < 0n ? -number : number).toString(16);
    const digits = Buffer.from(hex.padStart(16 * Math.ceil(hex.length / 16), '0'), 'hex').reverse();
    this.#tag(tag, 2 * digits.length + (number < 0n));
    this.#raw(digits);
  }

  // Most strings are keys and other short words, which are quicker to copy here than through Buffer.
  #shortString(text) {
    const start = this.#reserve(2 + text.length);
    const bytes = this.#bytes;
    let allBits = 0;
    bytes[start] = 0x22;
    bytes[start + 1] = text.length;
    for (let i = 0; i < text.length; i++) allBits |= bytes[start + 2 + i] = text.charCodeAt(i);
    if (allBits > 0xff) this.#size = start;
    return allBits <= 0xff;
  }

  #string(text) {
    if (text.length < 0x80 && this.#shortString(text)) return;
    const isWide = /[^\0-\xff]/.test(text);
    const size = text.length * (isWide ? 2 : 1);
    if (isWide && (this.#size + 1 + Math.ceil((32 - Math.clz32(size)) / 7)) % 2 === 1) this.#byte(0); // Aligns the text.
    this.#tag(isWide ? 'c' : '"', size);
    const at = this.#reserve(size);
    this.#bytes.write(text, at, isWide ? 'utf16le' : 'latin1');
  }

  #properties(object, keys) {
    for (const key of keys) {
      this.#value(key[0] <= '9' && `${key >>> 0}` === key ? Number(key) : key);
      this.#value(object[key]);
    }
    return keys.length;
  }

  #record(object) {
    this.#tag('o');
    this.#tag('{', this.#properties(object, Object.keys(object)));
  }

  #array(array) {
    const { length } = array;
    const keys = Object.keys(array);
    const isDense = length === 0 || keys[length - 1] === `${length - 1}`;
    this.#tag(isDense ? 'A' : 'a', length);
    if (isDense) for (let i = 0; i < length; i++) this.#value(array[i]);
    this.#tag(isDense ? '$' : '@', this.#properties(array, isDense ? keys.slice(length) : keys), length);
  }

  #members(start, end, values) {
    this.#tag(start);
    for (const value of values) this.#value(value);
    this.#tag(end, values.length);
  }

  #tagged(tag, value) {
    this.#tag(tag);
    this.#value(value);
  }

  #error(error) {
    this.#tag('r');
    for (const tag in ERRORS) if (ERRORS[tag].name === error.name) this.#tag(tag);
    if (Object.hasOwn(error, 'message')) this.#tagged('m', `${error.message}`);
    if (typeof error.stack === 'string') this.#tagged('s', error.stack);
    if (Object.hasOwn(error, 'cause')) this.#tagged('c', error.cause);
    this.#tag('.');
  }

  #boxed(primitive) {
    if (typeof primitive === 'boolean') this.#tag(primitive ? 'y' : 'x');
    else if (typeof primitive === 'number') this.#double('n', primitive);
    else if (typeof primitive === 'bigint') this.#bigint('z', primitive);
    else this.#tagged('s', primitive);
  }

  #object(object) {
    if (this.#ids.has(object)) return this.#tag('^', this.#ids.get(object));
    this.#ids.set(object, this.#ids.size);
    if (isOrdinaryObject(object)) return this.#record(object);
    if (Array.isArray(object) && !types.isProxy(object)) return this.#array(object);
    if (typeof object !== 'object' || UNCLONEABLE.some((test) => types[test](object))) {
      throw new Error(require('internal/web/structured_clone').cannotClone(object).message);
    }
    if (types.isMap(object)) return this.#members(';', ':', [...Map.prototype.entries.call(object)].flat());
    if (types.isSet(object)) return this.#members("'", ',', [...Set.prototype.values.call(object)]);
    if (types.isDate(object)) return this.#double('D', object.getTime());
    if (types.isNativeError(object)) return this.#error(object);
    if (types.isBoxedPrimitive(object)) return this.#boxed(object.valueOf());
    if (types.isRegExp(object)) {
      this.#tagged('R', object.source);
      return this.#varint([...object.flags].reduce((bits, flag) => bits | (1 << REGEXP_FLAGS.indexOf(flag)), 0));
    }
    if (types.isArrayBuffer(object)) {
      this.#tag('B', object.byteLength);
      return this.#raw(new Uint8Array(object));
    }
    if (ArrayBuffer.isView(object)) {
      const name = object instanceof Buffer ? 'Buffer' : object[Symbol.toStringTag];
      this.#tag(
        '\\',
        VIEWS.findIndex((View) => View.name === name),
        object.byteLength,
      );
      return this.#raw(new Uint8Array(object.buffer, object.byteOffset, object.byteLength));
    }
    return this.#record(object);
  }

  #value(value) {
    if (typeof value === 'string') return this.#string(value);
    if (typeof value === 'number') {
      return Object.is(value, value | 0)
        ? this.#tag('I', ((value << 1) ^ (value >> 31)) >>> 0)
        : this.#double('N', value);
    }
    if (typeof value === 'boolean') return this.#tag(value ? 'T' : 'F');
    if (typeof value === 'bigint') return this.#bigint('Z', value);
    if (value === undefined || value === null) return this.#tag(value === null ? '0' : '_');
    return this.#object(value);
  }

  write(value) {
    this.#raw(HEADER);
    this.#value(value);
    return Buffer.from(this.#bytes.subarray(0, this.#size));
  }
}

function malformed(detail = '.') {
  throw new Error(`Unable to deserialize cloned data${detail}`);
}

class Reader {
  #bytes;
  #at = 0;
  #objects = [];

  // Gives where they start.
  #skip(count) {
    if (this.#at + count > this.#bytes.length) malformed();
    this.#at += count;
    return this.#at - count;
  }

  #tag() {
    while (this.#bytes[this.#at] === 0) this.#at++;
    return String.fromCharCode(this.#bytes[this.#skip(1)]);
  }

  #varint() {
    let number = 0;
    for (let scale = 1; ; scale *= 0x80) {
      const byte = this.#bytes[this.#skip(1)];
      number += (byte & 0x7f) * scale;
      if (byte < 0x80) return number < 2 ** 32 ? number : malformed();
    }
  }

  #copy(count) {
    return new Uint8Array(this.#bytes.subarray(this.#skip(count), this.#at));
  }

  #text(encoding) {
    return this.#bytes.toString(encoding, this.#skip(this.#varint()), this.#at);
  }

  #double() {
    return this.#bytes.readDoubleLE(this.#skip(8));
  }

  #bigint() {
    const bits = this.#varint();
    const magnitude = BigInt(
      `0x0${this.#copy(bits >>> 1)
        .reverse()
        .toHex()}`,
    );
    return bits % 2 === 1 ? -magnitude : magnitude;
  }

  #keep(object) {
    this.#objects.push(object);
    return object;
  }

  // The tag that ends a list is followed by counts.
  #list(object, end, counts, add) {
    for (let tag; (tag = this.#tag()) !== end; ) add(object, this.#value(tag));
    for (let i = 0; i < counts; i++) this.#varint();
    return object;
  }

  #addProperty = (object, key) => {
    const value = this.#value();
    if (key in object)
      Object.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true });
    else object[key] = value;
  };

  #denseArray() {
    const array = this.#keep([]);
    for (let left = this.#varint(); left > 0; left--) {
      const tag = this.#tag();
      if (tag === '-') array.length++;
      else array.push(this.#value(tag));
    }
    return this.#list(array, '$', 2, this.#addProperty);
  }

  #error() {
    const error = this.#keep(Object.assign(new Error(), { stack: undefined }));
    for (let tag; (tag = this.#tag()) !== '.'; ) {
      const name = { m: 'message', s: 'stack', c: 'cause' }[tag];
      if (name === undefined) Object.setPrototypeOf(error, ERRORS[tag]?.prototype ?? malformed());
      else Object.defineProperty(error, name, { value: this.#value(), writable: true, configurable: true });
    }
    return error;
  }

  #view() {
    const View = VIEWS[this.#varint()] ?? malformed();
    const { buffer } = this.#copy(this.#varint());
    return View === Buffer ? Buffer.from(buffer) : new View(buffer);
  }

  #regExp() {
    const source = this.#value();
    const bits = this.#varint();
    return new RegExp(source, [...REGEXP_FLAGS].filter((flag, i) => bits & (1 << i)).join(''));
  }

  #value(tag = this.#tag()) {
    // biome-ignore format: a table of tags.
    switch (tag) {
      case '"': return this.#text('latin1');
      case 'c': return this.#text('utf16le');
      case 'S': return this.#text('utf8');
      case 'I': {
        const bits = this.#varint();
        return (bits >>> 1) ^ -(bits & 1);
      }
      case 'U': return this.#varint();
      case 'N': return this.#double();
      case 'Z': return this.#bigint();
      case 'T': case 'F': return tag === 'T';
      case '0': return null;
      case '_': return undefined;
      case '^': return this.#objects[this.#varint()] ?? malformed();
      case 'o': return this.#list(this.#keep({}), '{', 1, this.#addProperty);
      case 'A': return this.#denseArray();
      case 'a': return this.#list(this.#keep(new Array(this.#varint())), '@', 2, this.#addProperty);
      case ';': return this.#list(this.#keep(new Map()), ':', 1, (map, key) => map.set(key, this.#value()));
      case "'": return this.#list(this.#keep(new Set()), ',', 1, (set, member) => set.add(member));
      case 'r': return this.#error();
      case 'D': return this.#keep(new Date(this.#double()));
      case 'R': return this.#keep(this.#regExp());
      case 'B': return this.#keep(this.#copy(this.#varint()).buffer);
      case '\\': return this.#keep(this.#view());
      case 'y': case 'x': return this.#keep(Object(tag === 'y'));
      case 'n': return this.#keep(Object(this.#double()));
      case 'z': return this.#keep(Object(this.#bigint()));
      case 's': return this.#keep(Object(this.#value()));
      default: return malformed();
    }
  }

  read(view) {
    require('internal/validate').validateBuffer(view);
    this.#bytes = Buffer.from(view.buffer, view.byteOffset, view.byteLength);
    if (this.#bytes[0] !== HEADER[0] || !(this.#bytes[1] >= 13 && this.#bytes[1] <= HEADER[1])) {
      malformed(' due to invalid or unsupported version.');
    }
    this.#at = HEADER.length;
    return this.#value();
  }
}

module.exports = { deserialize: (view) => new Reader().read(view), serialize: (value) => new Writer().write(value) };
