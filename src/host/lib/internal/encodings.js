// The names of encodings, and the numbers by which bindings know them (see host/encoding.h).
'use strict';

const names = ['utf8', 'utf16le', 'latin1', 'ascii', 'base64', 'base64url', 'hex'];

// Undefined for an unknown name.
function encodingId(name) {
  switch (name) {
    case 'utf8':
    case 'utf-8':
      return 0;
    case 'hex':
      return 6;
    case 'base64':
      return 4;
    case 'latin1':
    case 'binary':
      return 2;
    case 'ascii':
      return 3;
    case 'base64url':
      return 5;
    case 'utf16le':
    case 'utf-16le':
    case 'ucs2':
    case 'ucs-2':
      return 1;
  }
  const lower = `${name}`.toLowerCase();
  return lower === name ? undefined : encodingId(lower);
}

function knownEncodingId(name) {
  const id = encodingId(name);
  if (id === undefined) throw require('internal/errors').ERR_UNKNOWN_ENCODING(name);
  return id;
}

module.exports = { UTF8: 0, UTF16: 1, LATIN1: 2, BASE64: 4, HEX: 6, encodingId, knownEncodingId, names };
