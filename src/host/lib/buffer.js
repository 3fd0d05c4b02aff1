// https://nodejs.org/api/buffer.html
'use strict';

const native = binding('buffer');
const { Buffer, asBuffer, checkBytes, settings } = require('internal/buffer');
const { atob, btoa } = require('internal/base64');
const { encodingId, names } = require('internal/encodings');
const { defineLazily } = require('internal/lazy');

function checkInput(input) {
  if (native.isAnyArrayBuffer(input) || (ArrayBuffer.isView(input) && input.length !== undefined)) return input;
  return require('internal/validate').wrongType('input', ['ArrayBuffer', 'Buffer', 'TypedArray'], input);
}

const unfit = { __proto__: null, latin1: /[^\0-\xff]/gu, ascii: /[^\0-\x7f]/gu, utf8: null, utf16le: null };

function transcode(source, fromEncoding, toEncoding) {
  checkBytes(source, 'source');
  const [from, to] = [fromEncoding, toEncoding].map((name) => names[encodingId(name || 'utf8')]);
  if (!(from in unfit && to in unfit)) {
    const error = new Error('Unable to transcode Buffer [U_ILLEGAL_ARGUMENT_ERROR]');
    throw Object.assign(error, { code: 'U_ILLEGAL_ARGUMENT_ERROR', errno: 1 });
  }
  const text = asBuffer(source).toString(from);
  return Buffer.from(unfit[to] ? text.replace(unfit[to], '?') : text, to);
}

module.exports = {
  Buffer,
  transcode,
  isUtf8: (input) => native.isUtf8(checkInput(input)),
  isAscii: (input) => native.isAscii(checkInput(input)),
  kMaxLength: native.maxLength,
  kStringMaxLength: native.maxStringLength,
  btoa,
  atob,
  constants: Object.freeze({ MAX_LENGTH: native.maxLength, MAX_STRING_LENGTH: native.maxStringLength }),
  get INSPECT_MAX_BYTES() {
    return settings.inspectMaxBytes;
  },
  set INSPECT_MAX_BYTES(count) {
    require('internal/validate').validateNumber(count, 'INSPECT_MAX_BYTES', 0);
    settings.inspectMaxBytes = count;
  },
};
defineLazily(module.exports, 'internal/blob', ['Blob', 'resolveObjectURL', 'File']);
