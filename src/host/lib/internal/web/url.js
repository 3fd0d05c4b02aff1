// https://url.spec.whatwg.org/#url-class. Parsing is in C++. A URL is its text and the offsets of its parts.
'use strict';

const { defineInterface, inspectAs, kInspect, requireArguments } = require('internal/web/interface');

const native = binding('url');

// Places in a record: see Url::Offsets.
const HREF = 0;
const PROTOCOL_END = 1;
const USERNAME_END = 2;
const PASSWORD_END = 3;
const HOST_START = 4;
const HOST_END = 5;
const PORT_END = 6;
const PATH_START = 7;
const PATH_END = 8;
const QUERY_END = 9;

const PARTS = ['protocol', 'username', 'password', 'host', 'hostname', 'port', 'pathname', 'search', 'hash']; // As Url::Part.

const parse = (input, base) => native.parse(`${input}`, base === undefined ? base : `${base}`);

function invalidUrl(input, base) {
  const error = Object.assign(new TypeError('Invalid URL'), { code: 'ERR_INVALID_URL', input: `${input}` });
  if (base !== undefined) error.base = `${base}`;
  return error;
}

let adopted; // A record for the constructor to take.

class URL {
  #record;
  #params;
  #isQueryStale = false; // The parameters have changed. They are serialized when next needed, not at each change.

  constructor(input, base = undefined) {
    if (adopted !== undefined) {
      this.#record = adopted;
      adopted = undefined;
      return;
    }
    if (arguments.length === 0) requireArguments(0, 'url');
    this.#record = parse(input, base);
    if (this.#record === undefined) throw invalidUrl(input, base);
  }

  static parse(input, base = undefined) {
    if (arguments.length === 0) requireArguments(0, 'url');
    adopted = parse(input, base);
    return adopted === undefined ? null : new URL();
  }

  static canParse(input, base = undefined) {
    if (arguments.length === 0) requireArguments(0, 'url');
    return parse(input, base) !== undefined;
  }

  static createObjectURL() {
    throw require('internal/unsupported').refusal('URL.createObjectURL');
  }

  static revokeObjectURL() {
    throw require('internal/unsupported').refusal('URL.revokeObjectURL');
  }

  #current() {
    if (this.#isQueryStale) {
      this.#isQueryStale = false;
      this.#record = native.update(this.#record[HREF], PARTS.indexOf('search'), this.#params.toString());
    }
    return this.#record;
  }

  #set(part, value) {
    const text = `${value}`;
    this.#record = native.update(this.#current()[HREF], PARTS.indexOf(part), text);
  }

  #slice(start, end, skipped = 0) {
    const record = this.#record;
    return record[HREF].slice(record[start] + skipped, record[end]);
  }

  #refreshParams() {
    this.#isQueryStale = false;
    if (this.#params !== undefined) require('internal/web/url_search_params').reset(this.#params, this.search);
  }

  toString() {
    return this.#current()[HREF];
  }

  get href() {
    return this.#current()[HREF];
  }

  set href(value) {
    const record = parse(value);
    if (record === undefined) throw invalidUrl(value);
    this.#record = record;
    this.#refreshParams();
  }

  get origin() {
    const { protocol } = this;
    if (/^(https?|wss?|ftp):$/.test(protocol)) return `${protocol}//${this.host}`;
    const inner = protocol === 'blob:' ? URL.parse(this.pathname) : null;
    return /^https?:$/.test(inner?.protocol) ? inner.origin : 'null';
  }

  get protocol() {
    return this.#record[HREF].slice(0, this.#record[PROTOCOL_END]);
  }

  set protocol(value) {
    this.#set('protocol', value);
  }

  get username() {
    return this.#slice(PROTOCOL_END, USERNAME_END, 2);
  }

  set username(value) {
    this.#set('username', value);
  }

  get password() {
    return this.#slice(USERNAME_END, PASSWORD_END, 1);
  }

  set password(value) {
    this.#set('password', value);
  }

  get host() {
    return this.#slice(HOST_START, PORT_END);
  }

  set host(value) {
    this.#set('host', value);
  }

  get hostname() {
    return this.#slice(HOST_START, HOST_END);
  }

  set hostname(value) {
    this.#set('hostname', value);
  }

  get port() {
    return this.#slice(HOST_END, PORT_END, 1);
  }

  set port(value) {
    this.#set('port', value);
  }

  get pathname() {
    return this.#slice(PATH_START, PATH_END);
  }

  set pathname(value) {
    this.#set('pathname', value);
  }

  get search() {
    const record = this.#current();
    return record[QUERY_END] - record[PATH_END] > 1 ? this.#slice(PATH_END, QUERY_END) : '';
  }

  set search(value) {
    this.#set('search', value);
    this.#refreshParams();
  }

  get searchParams() {
    this.#params ??= require('internal/web/url_search_params').createLinked(this.search, () => {
      this.#isQueryStale = true;
    });
    return this.#params;
  }

  get hash() {
    const hash = this.#record[HREF].slice(this.#record[QUERY_END]);
    return hash.length > 1 ? hash : '';
  }

  set hash(value) {
    this.#set('hash', value);
  }

  toJSON() {
    return this.#current()[HREF];
  }

  [kInspect](depth, options) {
    const names = ['href', 'origin', ...PARTS.slice(0, -1), 'searchParams', 'hash'];
    if (depth !== null && depth < 0) return this;
    return inspectAs(this, Object.fromEntries(names.map((name) => [name, this[name]])), options.depth, options);
  }
}
defineInterface(URL);

module.exports = { URL, invalidUrl };
