// Messages of `serialization: 'advanced'`, which keep what structuredClone keeps. The format is JSON and not V8's, so
// both ends must be Retrace. An object is [type, contents, properties], or ['seen', n] if it was the nth written.
'use strict';

const { Buffer, asBuffer } = require('internal/buffer');
const { types } = require('util');

const ERRORS = ['EvalError', 'RangeError', 'ReferenceError', 'SyntaxError', 'TypeError', 'URIError'];

function stringify(root) {
  const seen = new Map();
  const entriesOf = (object) => Object.entries(object).flatMap(([key, item]) => [key, encode(item)]);

  function encode(value) {
    if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
    if (typeof value === 'number')
      return Number.isFinite(value) && !Object.is(value, -0) ? value : ['number', value === 0 ? '-0' : `${value}`];
    if (value === undefined || typeof value === 'bigint') return [typeof value, `${value}`];
    if (typeof value !== 'object' || types.isPromise(value) || types.isWeakMap(value) || types.isWeakSet(value)) {
      throw new Error(
        `${typeof value === 'object' ? `#<${value[Symbol.toStringTag]}>` : String(value)} could not be cloned.`,
      );
    }
    if (seen.has(value)) return ['seen', seen.get(value)];
    seen.set(value, seen.size);
    if (Array.isArray(value)) return ['array', value.length, entriesOf(value)];
    if (types.isMap(value)) return ['map', Array.from(value).flatMap((entry) => entry.map(encode))];
    if (types.isSet(value)) return ['set', Array.from(value, encode)];
    if (types.isDate(value)) return ['date', `${value.getTime()}`];
    if (types.isRegExp(value)) return ['regexp', [value.source, value.flags]];
    if (types.isBoxedPrimitive(value)) return ['boxed', encode(value.valueOf())];
    if (types.isNativeError(value)) {
      const kept = ['stack', 'message', 'cause'].filter((key) => Object.hasOwn(value, key));
      return [
        'error',
        ERRORS.includes(value.name) ? value.name : 'Error',
        kept.flatMap((key) => [key, encode(value[key])]),
      ];
    }
    if (ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value)) {
      return [
        'bytes',
        [Buffer.isBuffer(value) ? 'Buffer' : value[Symbol.toStringTag], asBuffer(value).toString('base64')],
      ];
    }
    return ['object', null, entriesOf(value)];
  }
  return JSON.stringify(encode(root));
}

function bytesOf([name, text]) {
  const buffer = Buffer.from(text, 'base64');
  if (name === 'Buffer') return buffer;
  const memory = new Uint8Array(buffer).buffer;
  return name.endsWith('ArrayBuffer') ? memory : new globalThis[name](memory);
}

function parse(text) {
  const seen = [];
  const makers = {
    array: (length) => new Array(length),
    boxed: (primitive) => Object(decode(primitive)),
    bytes: bytesOf,
    date: (time) => new Date(+time),
    error: (name) => new globalThis[name](),
    map: () => new Map(),
    object: () => ({}),
    regexp: (parts) => new RegExp(...parts),
    set: () => new Set(),
  };

  function decode(item) {
    if (!Array.isArray(item)) return item;
    const [type, contents, properties = []] = item;
    if (type === 'undefined') return undefined;
    if (type === 'number') return Number(contents);
    if (type === 'bigint') return BigInt(contents);
    if (type === 'seen') return seen[contents];
    const value = makers[type](contents);
    seen.push(value);
    if (type === 'set') for (const member of contents) value.add(decode(member));
    if (type === 'map')
      for (let i = 0; i < contents.length; i += 2) value.set(decode(contents[i]), decode(contents[i + 1]));
    for (let i = 0; i < properties.length; i += 2) {
      Object.defineProperty(value, properties[i], {
        value: decode(properties[i + 1]),
        writable: true,
        enumerable: type !== 'error',
        configurable: true,
      });
    }
    return value;
  }
  return decode(JSON.parse(text));
}

module.exports = { parse, stringify };
