// https://nodejs.org/api/querystring.html
'use strict';

function escape(value) {
  const text = String(value);
  if (text.isWellFormed()) return encodeURIComponent(text);
  throw require('internal/errors').codedError(URIError, 'ERR_INVALID_URI', 'URI malformed');
}

const withSpaces = (text) => text.replaceAll('+', ' ');

function unescape(text, decodesSpaces) {
  return binding('url').percentDecode(decodesSpaces ? withSpaces(`${text}`) : `${text}`);
}

function unescapeBuffer(text, decodesSpaces) {
  const toByte = (match, digits) => String.fromCharCode(parseInt(digits, 16));
  return Buffer.from((decodesSpaces ? withSpaces(text) : text).replace(/%([0-9a-f]{2})/gi, toByte), 'latin1');
}

function stringify(object, separator, equals, options) {
  if (typeof object !== 'object' || object === null) return '';
  const encode = typeof options?.encodeURIComponent === 'function' ? options.encodeURIComponent : exports.escape;
  const isShown = (value) => ['string', 'bigint', 'boolean'].includes(typeof value) || Number.isFinite(value);
  const fields = [];
  for (const key of Object.keys(object)) {
    const name = encode(key) + (equals || '=');
    const values = object[key];
    for (const value of Array.isArray(values) ? values : [values])
      fields.push(name + encode(isShown(value) ? `${value}` : ''));
  }
  return fields.join(separator || '&');
}

function parse(query, separator, equals, options) {
  const result = { __proto__: null };
  if (typeof query !== 'string') return result;
  const custom = typeof options?.decodeURIComponent === 'function' ? options.decodeURIComponent : exports.unescape;
  function decode(text) {
    if (custom === unescape) return text.includes('%') ? unescape(text, true) : withSpaces(text);
    try {
      return text && custom(text.replaceAll('+', '%20'));
    } catch {
      return unescape(text, true);
    }
  }
  const maxKeys = typeof options?.maxKeys === 'number' ? options.maxKeys : 1000;
  const mark = `${equals || '='}`;
  for (const field of query.split(`${separator || '&'}`, maxKeys > 0 && maxKeys < 2 ** 32 ? maxKeys : undefined)) {
    if (field === '') continue;
    const at = field.indexOf(mark);
    const key = decode(at < 0 ? field : field.slice(0, at));
    const value = at < 0 ? '' : decode(field.slice(at + mark.length));
    if (result[key] === undefined) result[key] = value;
    else if (Array.isArray(result[key])) result[key].push(value);
    else result[key] = [result[key], value];
  }
  return result;
}

Object.assign(exports, { unescapeBuffer, unescape, escape, stringify, encode: stringify, parse, decode: parse });
