// https://nodejs.org/api/url.html#legacy-url-api. It accepts almost anything, and relative references too.
'use strict';

const check = require('internal/validate');

const FIELDS = [
  'protocol',
  'slashes',
  'auth',
  'host',
  'port',
  'hostname',
  'hash',
  'search',
  'query',
  'pathname',
  'path',
  'href',
];

const hasSlashes = (protocol) => /^(https?|ftp|gopher|file|wss?):$/.test(protocol);
const escape = (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;

function Url() {
  for (const field of FIELDS) this[field] = null;
}

// Gives what follows the authority.
function takeAuthority(url, text, input) {
  const end = text.search(/[/?#]|$/);
  let authority = text.slice(0, end).replace(/[\t\n\r]/g, '');
  const at = authority.lastIndexOf('@');
  if (at >= 0) url.auth = decodeURIComponent(authority.slice(0, at));
  authority = authority.slice(at + 1);
  const hostEnd = authority.search(/[ "%';<>\\^`{|}]|$/);
  const [, name, port] = /^(.*?)(?::(\d*))?$/s.exec(authority.slice(0, hostEnd));
  const isIpv6 = name.startsWith('[') && name.endsWith(']');
  if (!isIpv6 && name.includes(':')) check.wrongValue('url', input, 'Invalid port in url');
  let hostname = name.length > 255 ? '' : name.toLowerCase();
  if (/[^\0-\x7f]/.test(hostname)) hostname = binding('url').toASCII(hostname) || '\0';
  if (isIpv6 ? hostname.includes('\0') : /[\0[\]]/.test(hostname)) throw require('internal/web/url').invalidUrl(input);
  url.port = port || null;
  url.host = port ? `${hostname}:${port}` : hostname;
  url.hostname = isIpv6 ? hostname.slice(1, -1) : hostname;
  const rest = authority.slice(hostEnd) + text.slice(end);
  return isIpv6 && rest[0] !== '/' ? `/${rest}` : rest;
}

function complete(url) {
  url.path = url.pathname || url.search ? (url.pathname ?? '') + (url.search ?? '') : null;
  url.href = url.format();
  return url;
}

// https://www.rfc-editor.org/rfc/rfc3986#section-5.2.4, but a relative path keeps the ".." that it cannot resolve.
function removeDots(path, isRooted) {
  const kept = [];
  const segments = path.replace(/^\//, '').split('/');
  for (const segment of segments) {
    if (segment === '..' && kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (segment !== '.' && !(segment === '..' && isRooted)) kept.push(segment);
  }
  if (/^\.\.?$/.test(segments.at(-1))) kept.push('');
  return (isRooted ? '/' : '') + kept.join('/') || (path === '' ? null : '/');
}

Object.assign(Url.prototype, {
  parse(input, parsesQuery, slashesDenoteHost) {
    check.validateString(input, 'url');
    let rest = input.replace(/^[\0- \xa0\ufeff]+/, '');
    let end = rest.length;
    while (end > 0 && /[\0- \xa0\ufeff]/.test(rest[end - 1])) end--;
    rest = rest.slice(0, end).replace(/^[^?#]*/, (head) => head.replaceAll('\\', '/'));
    // A path with nothing odd in it is taken as it is.
    const isPlainPath = !slashesDenoteHost && /^\/\/?(?!\/)[^\s#@?]*(\?[^\s#]*)?$/.test(rest);

    this.protocol = /^[a-z0-9.+-]+:/i.exec(rest)?.[0].toLowerCase() ?? null;
    rest = rest.slice(this.protocol?.length);
    if (this.protocol !== 'javascript:' && !isPlainPath) {
      if (rest.startsWith('//') && (this.protocol || slashesDenoteHost || /^\/\/[^@/]+@[^@/]/.test(rest))) {
        this.slashes = true;
        rest = rest.slice(2);
      }
      if (this.slashes || (this.protocol && !hasSlashes(this.protocol))) rest = takeAuthority(this, rest, input);
      rest = rest.replace(/[\t\n\r "'<>\\^`{|}]/g, escape);
    }
    const [, pathname, search = null, hash = null] = /^([^?#]*)(\?[^#]*)?(#.*)?$/s.exec(rest);
    this.hash = hash;
    this.search = search;
    this.query = parsesQuery ? require('querystring').parse(search?.slice(1)) : (search?.slice(1) ?? null);
    this.pathname = pathname || (hasSlashes(this.protocol) && this.hostname ? '/' : null);
    return complete(this);
  },

  format() {
    const protocol = this.protocol ? this.protocol.replace(/:?$/, ':') : '';
    let host = this.host ?? '';
    if (!host && this.hostname) {
      host = this.hostname.includes(':') && this.hostname[0] !== '[' ? `[${this.hostname}]` : this.hostname;
      if (this.port) host += `:${this.port}`;
    }
    if (host && this.auth) host = `${encodeURIComponent(this.auth).replaceAll('%3A', ':')}@${host}`;
    let pathname = (this.pathname || '').replace(/[#?]/g, escape);
    if (this.slashes || (host && hasSlashes(protocol))) {
      host = `//${host}`;
      if (pathname && pathname[0] !== '/') pathname = `/${pathname}`;
    } else if (protocol === 'file:') {
      host = '//';
    }
    const query =
      typeof this.query === 'object' && this.query !== null ? require('querystring').stringify(this.query) : '';
    const search = (this.search || (query && `?${query}`)).replaceAll('#', '%23');
    const marked = (mark, text) => (!text ? '' : text[0] === mark ? text : mark + text);
    return protocol + host + pathname + marked('?', search) + marked('#', this.hash);
  },

  resolve(reference) {
    return this.resolveObject(reference).format();
  },

  resolveObject(reference) {
    const other = parse(reference, false, true);
    const result = Object.assign(new Url(), this, { hash: other.hash });
    if (other.href === '') return complete(result);
    if (other.protocol ? other.protocol !== this.protocol : other.slashes) {
      if (!other.slashes && other.protocol !== 'file:' && hasSlashes(other.protocol)) {
        return parse(other.href.replace(/:\/*/, '://'));
      }
      Object.assign(result, other, { protocol: other.protocol ?? this.protocol });
      if (hasSlashes(result.protocol) && result.hostname) result.pathname ??= '/';
      return complete(result);
    }
    const hasHost = other.host !== null;
    if (hasHost) for (const field of ['auth', 'host', 'hostname', 'port']) result[field] = other[field];
    if (hasHost || other.pathname) {
      const isWhole = hasHost || other.pathname[0] === '/';
      const directory = isWhole ? '' : (this.pathname ?? '').replace(/[^/]*$/, '');
      const path = directory + (other.pathname ?? '');
      result.pathname = removeDots(path, path[0] === '/' || Boolean(result.host));
    }
    if (hasHost || other.pathname || other.search !== null)
      Object.assign(result, { search: other.search, query: other.query });
    return complete(result);
  },
});

function parse(input, parsesQuery, slashesDenoteHost) {
  return input instanceof Url ? input : new Url().parse(input, parsesQuery, slashesDenoteHost);
}

function format(url) {
  if (typeof url === 'string') return parse(url).format();
  if (typeof url !== 'object' || url === null) check.wrongType('urlObject', ['Object', 'string'], url);
  return Url.prototype.format.call(url);
}

module.exports = { Url, format, parse };
