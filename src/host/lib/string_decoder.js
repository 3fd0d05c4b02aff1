// https://nodejs.org/api/string_decoder.html
'use strict';

const { decode } = binding('buffer');
const { UTF8, UTF16, knownEncodingId, names } = require('internal/encodings');
const {
  NO_BYTES,
  asBytes,
  joinBytes,
  lastBytes,
  partialUtf16,
  partialUtf8,
  utf8Size,
} = require('internal/partial_characters');

const kState = Symbol('state');
const none = () => 0;
const partialGroup = (bytes) => bytes.length % 3;
const countPartial = [partialUtf8, partialUtf16, none, none, partialGroup, partialGroup, none];

// Not a class, since packages inherit from it with StringDecoder.call(this).
function StringDecoder(encoding) {
  const id = encoding === undefined || encoding === null || encoding === '' ? UTF8 : knownEncodingId(encoding);
  this.encoding = names[id];
  this[kState] = { id, held: NO_BYTES };
}

StringDecoder.prototype.write = function write(chunk) {
  if (typeof chunk === 'string') return chunk;
  if (!ArrayBuffer.isView(chunk)) require('internal/validate').validateBuffer(chunk, 'buf');
  const state = this[kState];
  if (state === undefined) throw require('internal/errors').ERR_INVALID_THIS('StringDecoder');
  const bytes = joinBytes(state.held, asBytes(chunk));
  const partial = countPartial[state.id](bytes);
  state.held = lastBytes(bytes, partial);
  return decode(bytes, state.id, 0, bytes.length - partial);
};

StringDecoder.prototype.end = function end(chunk) {
  const text = chunk === undefined ? '' : this.write(chunk);
  const { id, held } = this[kState];
  this[kState].held = NO_BYTES;
  return text + decode(held, id);
};

StringDecoder.prototype.text = function text(chunk, offset) {
  this[kState].held = NO_BYTES;
  return this.write(chunk.slice(offset));
};

function totalSize({ id, held }) {
  if (held.length === 0) return 0;
  if (id === UTF8) return utf8Size(held[0]);
  return id === UTF16 ? (held.length > 1 ? 4 : 2) : 3;
}

const computed = (compute) => ({
  configurable: true,
  enumerable: true,
  get() {
    return compute(this[kState]);
  },
});

Object.defineProperties(StringDecoder.prototype, {
  lastChar: computed(({ held }) => require('internal/buffer').Buffer.concat([held], 4)),
  lastNeed: computed((state) => totalSize(state) - state.held.length),
  lastTotal: computed(totalSize),
});

exports.StringDecoder = StringDecoder;
