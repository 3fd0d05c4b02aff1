// https://html.spec.whatwg.org/multipage/webappapis.html#atob
'use strict';

const { decode, encode } = binding('buffer');
const { BASE64, LATIN1 } = require('internal/encodings');

function transcode(text, from, to) {
  const bytes = new Uint8Array(text.length);
  return decode(bytes, to, 0, encode(text, from, bytes));
}

function invalid(message = 'Invalid character') {
  return new DOMException(message, 'InvalidCharacterError');
}

exports.btoa = function btoa(input) {
  if (arguments.length === 0) throw require('internal/errors').ERR_MISSING_ARGS('input');
  const text = `${input}`;
  if (/[^\0-\xff]/.test(text)) throw invalid();
  return transcode(text, LATIN1, BASE64);
};

exports.atob = function atob(input) {
  if (arguments.length === 0) throw require('internal/errors').ERR_MISSING_ARGS('input');
  let text = `${input}`.replace(/[\t\n\f\r ]+/g, '');
  if (text.length % 4 === 0 && text.endsWith('=')) text = text.slice(0, text.endsWith('==') ? -2 : -1);
  if (/[^A-Za-z0-9+/]/.test(text)) throw invalid();
  if (text.length % 4 === 1) throw invalid('The string to be decoded is not correctly encoded.');
  return transcode(text, BASE64, LATIN1);
};
