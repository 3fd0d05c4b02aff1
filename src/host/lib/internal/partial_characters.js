// How many bytes at the end of a chunk must wait for the next one, because they only begin a character.
'use strict';

// The size of the sequence that a byte begins.
const utf8Size = (byte) => (byte < 0xc0 || byte >= 0xf8 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4);

function partialUtf8(bytes) {
  const length = bytes.length;
  for (let count = 1; count <= 3 && count <= length; count++) {
    const byte = bytes[length - count];
    if ((byte & 0xc0) !== 0x80) return utf8Size(byte) > count ? count : 0;
  }
  return 0;
}

function partialUtf16(bytes, isBigEndian = false) {
  const odd = bytes.length % 2;
  return (bytes[bytes.length - odd - (isBigEndian ? 2 : 1)] & 0xfc) === 0xd8 ? odd + 2 : odd;
}

function joinBytes(first, second) {
  if (first.length === 0) return second;
  const bytes = new Uint8Array(first.length + second.length);
  bytes.set(first);
  bytes.set(second, first.length);
  return bytes;
}

const asBytes = (view) =>
  view instanceof Uint8Array ? view : new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

const NO_BYTES = new Uint8Array(0);

// A copy, since the caller may reuse its chunk.
const lastBytes = (bytes, count) => (count === 0 ? NO_BYTES : new Uint8Array(bytes.subarray(bytes.length - count)));

module.exports = { NO_BYTES, asBytes, joinBytes, lastBytes, partialUtf16, partialUtf8, utf8Size };
