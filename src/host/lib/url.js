// https://nodejs.org/api/url.html
'use strict';

const native = binding('url');

const check = () => require('internal/validate');
const standard = () => require('internal/web/url');
const legacy = () => require('internal/legacy_url');

// These need no parsing and no decoding.
const PLAIN_FILE_URL = /^file:\/\/(?:\/[\w@+-][\w@+.-]*)+$/;

function fail(code, message, details) {
  throw Object.assign(require('internal/errors').codedError(TypeError, code, message, fail), details);
}

// Of any implementation, but not what url.parse gives.
const isURL = (value) => Boolean(value?.href && value.protocol) && value.auth === undefined && value.path === undefined;

function encodedPathOf(input, windows) {
  const url = typeof input === 'string' ? new (standard().URL)(input) : input;
  if (!isURL(url)) check().wrongType('path', ['string', 'URL'], url);
  if (url.protocol !== 'file:') fail('ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file');
  const { hostname, pathname } = url;
  const badPath = (why) => fail('ERR_INVALID_FILE_URL_PATH', `File URL path must ${why}`, { input: url });
  if (!windows) {
    if (hostname !== '')
      fail('ERR_INVALID_FILE_URL_HOST', `File URL host must be "localhost" or empty on ${process.platform}`);
    if (/%2f/i.test(pathname)) badPath('not include encoded / characters');
    return pathname;
  }
  if (/%2f|%5c/i.test(pathname)) badPath('not include encoded \\ or / characters');
  if (hostname === '' && !/^\/[a-z]:/i.test(pathname)) badPath('be absolute');
  return (hostname === '' ? pathname.slice(1) : `//${native.toUnicode(hostname)}${pathname}`).replaceAll('/', '\\');
}

function fileURLToPath(url, options) {
  if (typeof url === 'string' && !options?.windows && PLAIN_FILE_URL.test(url)) return url.slice('file://'.length);
  const path = encodedPathOf(url, options?.windows);
  return path.includes('%') ? decodeURIComponent(path) : path;
}

function fileURLToPathBuffer(url, options) {
  return require('querystring').unescapeBuffer(encodedPathOf(url, options?.windows));
}

function pathToFileURL(path, options) {
  if (typeof path !== 'string') check().validateString(path, 'path');
  let absolute;
  if (options?.windows) {
    absolute = require('path')
      .win32.resolve(path)
      .replace(/^\\\\\?\\(UNC\\)?/, (all, unc) => (unc ? '\\\\' : ''));
    [absolute, path] = [absolute, path].map((text) => text.replaceAll('\\', '/'));
    absolute = absolute.startsWith('//') ? absolute.slice(2) : `/${absolute}`;
  } else {
    absolute = require('path').resolve(path);
  }
  if (path.endsWith('/') && !absolute.endsWith('/')) absolute += '/';
  const escape = (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return new (standard().URL)(`file://${absolute.replace(/[\0- #%?[\\\]|~]/g, escape)}`);
}

function format(url, options) {
  if (!(url instanceof standard().URL)) return legacy().format(url);
  if (options) check().validateObject(options, 'options');
  const copy = new (standard().URL)(url.href);
  if (!(options?.auth ?? true)) copy.username = copy.password = '';
  if (!(options?.search ?? true)) copy.search = '';
  if (!(options?.fragment ?? true)) copy.hash = '';
  if (!options?.unicode || copy.host === '') return copy.href;
  const start = copy.username || copy.password ? copy.href.indexOf('@') + 1 : copy.protocol.length + 2;
  return copy.href.slice(0, start) + native.toUnicode(copy.hostname) + copy.href.slice(start + copy.hostname.length);
}

function urlToHttpOptions(url) {
  check().validateObject(url, 'url');
  const { protocol, hostname, hash, search, pathname, href, port, username, password } = url;
  const options = { __proto__: null, ...url, protocol, hostname: hostname?.replace(/^\[(.*)\]$/, '$1') };
  Object.assign(options, { hash, search, pathname, path: `${pathname ?? ''}${search ?? ''}`, href });
  if (port !== '') options.port = Number(port);
  if (username || password) options.auth = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
  return options;
}

module.exports = {
  domainToASCII: (domain) => native.toASCII(`${domain}`),
  domainToUnicode: (domain) => native.toUnicode(native.toASCII(`${domain}`)),
  fileURLToPath,
  fileURLToPathBuffer,
  format,
  parse: (url, parsesQuery, slashesDenoteHost) => legacy().parse(url, parsesQuery, slashesDenoteHost),
  pathToFileURL,
  resolve: (from, to) => legacy().parse(from, false, true).resolve(to),
  resolveObject: (from, to) => (from ? legacy().parse(from, false, true).resolveObject(to) : to),
  urlToHttpOptions,
};

const { defineLazily, defineLazy } = require('internal/lazy');
defineLazily(module.exports, 'internal/legacy_url', ['Url']);
defineLazily(module.exports, 'internal/web/url', ['URL']);
defineLazily(module.exports, 'internal/web/url_search_params', ['URLSearchParams']);
defineLazy(module.exports, 'URLPattern', () => require('internal/unsupported').unsupportedFunction('URLPattern'));
