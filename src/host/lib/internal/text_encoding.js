// https://encoding.spec.whatwg.org/#api
'use strict';

const native = binding('buffer');
const { UTF8, UTF16 } = require('internal/encodings');
const { NO_BYTES, asBytes, joinBytes, lastBytes, partialUtf16, partialUtf8 } = require('internal/partial_characters');

const errors = () => require('internal/errors');
const validate = () => require('internal/validate');
const kInspect = Symbol.for('nodejs.util.inspect.custom');

class TextEncoder {
  get encoding() {
    return 'utf-8';
  }

  encode(input = '') {
    return new Uint8Array(native.encodeWhole(`${input}`, UTF8));
  }

  encodeInto(source, target) {
    if (typeof source !== 'string') validate().validateString(source, 'src');
    if (!native.isUint8Array(target)) validate().wrongType('dest', 'Uint8Array', target);
    return native.encodeInto(source, target);
  }

  [kInspect]() {
    return { encoding: this.encoding };
  }
}

function checkOptions(options) {
  if (options !== null && typeof options !== 'object' && typeof options !== 'function')
    validate().validateObject(options, 'options');
  return options ?? {};
}

class TextDecoder {
  #encoding;
  #isFatal;
  #ignoresBom;
  #converter; // For an encoding that is not Unicode.
  #held = NO_BYTES;
  #hasBegun = false;

  constructor(label = 'utf-8', options = {}) {
    label = `${label}`;
    const { fatal, ignoreBOM } = checkOptions(options);
    this.#isFatal = Boolean(fatal);
    this.#ignoresBom = Boolean(ignoreBOM);
    this.#encoding = label === 'utf-8' || label === 'utf8' ? 'utf-8' : require('internal/charsets').nameOf(label);
    if (this.#encoding?.startsWith('utf-')) return;
    this.#converter = this.#encoding && require('internal/charsets').open(this.#encoding, this.#isFatal);
    if (!this.#converter)
      throw errors().codedError(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${label}" encoding is not supported`);
  }

  get encoding() {
    return this.#encoding;
  }

  get fatal() {
    return this.#isFatal;
  }

  get ignoreBOM() {
    return this.#ignoresBom;
  }

  decode(input = NO_BYTES, options = undefined) {
    if (!ArrayBuffer.isView(input)) {
      if (!native.isAnyArrayBuffer(input)) validate().wrongType('input', ['ArrayBuffer', 'ArrayBufferView'], input);
      input = new Uint8Array(input);
    }
    const isLast = options === undefined || !checkOptions(options).stream;
    const text = this.#converter ? this.#converter(input, isLast) : this.#decodeUnicode(asBytes(input), isLast);
    if (text !== undefined) return text;
    throw errors().codedError(
      TypeError,
      'ERR_ENCODING_INVALID_ENCODED_DATA',
      `The encoded data was not valid for encoding ${this.#encoding}`,
    );
  }

  #decodeUnicode(input, isLast) {
    const isUtf8 = this.#encoding === 'utf-8';
    let bytes = joinBytes(this.#held, input);
    const partial = isLast ? 0 : isUtf8 ? partialUtf8(bytes) : partialUtf16(bytes, this.#encoding === 'utf-16be');
    this.#held = lastBytes(bytes, partial);
    if (partial > 0) bytes = bytes.subarray(0, bytes.length - partial);
    let text;
    if (!isUtf8) text = this.#decodeUtf16(bytes);
    else if (!this.#isFatal || native.isUtf8(bytes)) text = native.decode(bytes, UTF8);
    const isFirst = !this.#hasBegun;
    this.#hasBegun = !isLast && (this.#hasBegun || bytes.length > 0);
    return isFirst && !this.#ignoresBom && text?.[0] === '\ufeff' ? text.slice(1) : text;
  }

  #decodeUtf16(bytes) {
    let text = native.decode(this.#encoding === 'utf-16be' ? native.swap(new Uint8Array(bytes), 2) : bytes, UTF16);
    // Half a unit is one error, together with a lead surrogate before it.
    if (bytes.length % 2 === 1 && (text.charCodeAt(text.length - 1) & 0xfc00) !== 0xd800) text += '\ud800';
    return text.isWellFormed() ? text : this.#isFatal ? undefined : text.toWellFormed();
  }

  [kInspect](depth, options, inspect) {
    const { encoding, fatal, ignoreBOM } = this;
    return `${this.constructor.name} ${inspect({ encoding, fatal, ignoreBOM }, options)}`;
  }
}

for (const Class of [TextEncoder, TextDecoder]) {
  for (const name of Object.getOwnPropertyNames(Class.prototype).slice(1))
    Object.defineProperty(Class.prototype, name, { enumerable: true });
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
}

module.exports = { TextDecoder, TextEncoder };
