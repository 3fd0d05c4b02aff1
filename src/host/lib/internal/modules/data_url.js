// https://nodejs.org/api/esm.html#data-imports
'use strict';

exports.read = (url) => {
  const [, type, parameters, body] = /^data:([^,;]*)([^,]*),([^#]*)/.exec(url) ?? [];
  if (!/^((text|application)\/javascript|application\/json)$/i.test(type)) {
    const message = `Unknown module format: ${type} for URL ${url}`;
    throw require('internal/errors').codedError(RangeError, 'ERR_UNKNOWN_MODULE_FORMAT', message);
  }
  const text = require('querystring').unescape(body);
  return parameters.endsWith(';base64') ? require('buffer').Buffer.from(text, 'base64').toString() : text;
};
