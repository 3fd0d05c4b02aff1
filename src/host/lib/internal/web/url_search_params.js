// https://url.spec.whatwg.org/#interface-urlsearchparams
'use strict';

const { defineInterface, kInspect, requireArguments } = require('internal/web/interface');

const { percentDecode } = binding('url');

const toText = (value) => `${value}`.toWellFormed();

function decode(text) {
  const spaced = text.replaceAll('+', ' ');
  return spaced.includes('%') ? percentDecode(spaced) : spaced;
}

function encode(text) {
  if (!/[^\w*.-]/.test(text)) return text;
  const escape = (match) => (match === '%20' ? '+' : `%${match.charCodeAt(0).toString(16).toUpperCase()}`);
  return encodeURIComponent(text).replace(/%20|[!'()~]/g, escape);
}

function parse(query) {
  const pairs = [];
  for (const field of (query[0] === '?' ? query.slice(1) : query).split('&')) {
    const equals = field.indexOf('=');
    if (equals >= 0) pairs.push([decode(field.slice(0, equals)), decode(field.slice(equals + 1))]);
    else if (field !== '') pairs.push([decode(field), '']);
  }
  return pairs;
}

function toPair(item) {
  const pair = Object(item) === item && typeof item[Symbol.iterator] === 'function' ? [...item] : [];
  if (pair.length === 2) return pair.map(toText);
  const message = 'Each query pair must be an iterable [name, value] tuple';
  throw require('internal/errors').codedError(TypeError, 'ERR_INVALID_TUPLE', message);
}

function inspectList(label, items, options) {
  const { inspect } = require('internal/inspect');
  const shown = items.map((parts) => parts.map((part) => inspect(part, options)).join(' => '));
  const line = shown.join(', ');
  if (binding('util').displayWidth(line) > options.breakLength) return `${label} {\n  ${shown.join(',\n  ')} }`;
  return items.length > 0 ? `${label} { ${line} }` : `${label} {}`;
}

let pairsOf;

class ParamsIterator extends Iterator {
  #params;
  #pick;
  #index = 0;

  constructor(params, pick) {
    super();
    this.#params = params;
    this.#pick = pick;
  }

  next() {
    const pair = pairsOf(this.#params)[this.#index];
    if (pair === undefined) return { value: undefined, done: true };
    this.#index++;
    return { value: this.#pick(pair), done: false };
  }

  [kInspect](depth, options) {
    const rest = pairsOf(this.#params).slice(this.#index);
    return inspectList(
      this[Symbol.toStringTag],
      rest.map((pair) => [this.#pick(pair)]),
      options,
    );
  }
}
Object.defineProperty(ParamsIterator.prototype, Symbol.toStringTag, {
  value: 'URLSearchParams Iterator',
  configurable: true,
});

class URLSearchParams {
  #pairs;
  #onChange;

  static {
    pairsOf = (params) => params.#pairs;
    exports.reset = (params, query) => (params.#pairs = parse(query));
    exports.createLinked = (query, onChange) => {
      const params = new URLSearchParams(query);
      params.#onChange = onChange;
      return params;
    };
  }

  constructor(init = '') {
    if (Object(init) !== init) this.#pairs = parse(toText(init));
    else if (init[Symbol.iterator] !== undefined) this.#pairs = Array.from(init, toPair);
    else this.#pairs = [...new Map(Object.entries(init).map(toPair))];
  }

  #matcher(name, value) {
    const [wantedName, wantedValue] = [toText(name), value === undefined ? value : toText(value)];
    return (pair) => pair[0] === wantedName && (value === undefined || pair[1] === wantedValue);
  }

  get size() {
    return this.#pairs.length;
  }

  append(name, value) {
    requireArguments(arguments.length, 'name', 'value');
    this.#pairs.push([toText(name), toText(value)]);
    this.#onChange?.();
  }

  delete(name, value = undefined) {
    requireArguments(arguments.length, 'name');
    const matches = this.#matcher(name, value);
    this.#pairs = this.#pairs.filter((pair) => !matches(pair));
    this.#onChange?.();
  }

  get(name) {
    requireArguments(arguments.length, 'name');
    return this.#pairs.find(this.#matcher(name))?.[1] ?? null;
  }

  getAll(name) {
    requireArguments(arguments.length, 'name');
    return this.#pairs.filter(this.#matcher(name)).map((pair) => pair[1]);
  }

  has(name, value = undefined) {
    requireArguments(arguments.length, 'name');
    return this.#pairs.some(this.#matcher(name, value));
  }

  set(name, value) {
    requireArguments(arguments.length, 'name', 'value');
    const added = [toText(name), toText(value)];
    const first = this.#pairs.findIndex((pair) => pair[0] === added[0]);
    if (first >= 0) this.#pairs = this.#pairs.filter((pair) => pair[0] !== added[0]).toSpliced(first, 0, added);
    else this.#pairs.push(added);
    this.#onChange?.();
  }

  sort() {
    this.#pairs.sort((one, other) => (one[0] > other[0]) - (one[0] < other[0]));
    this.#onChange?.();
  }

  entries() {
    return new ParamsIterator(this, (pair) => [pair[0], pair[1]]);
  }

  forEach(callback, receiver = undefined) {
    require('internal/validate').validateFunction(callback, 'callback');
    for (let i = 0; i < this.#pairs.length; i++) callback.call(receiver, this.#pairs[i][1], this.#pairs[i][0], this);
  }

  keys() {
    return new ParamsIterator(this, (pair) => pair[0]);
  }

  values() {
    return new ParamsIterator(this, (pair) => pair[1]);
  }

  toString() {
    return this.#pairs.map((pair) => `${encode(pair[0])}=${encode(pair[1])}`).join('&');
  }

  [kInspect](depth, options) {
    if (depth !== null && depth < 0) return options.stylize('[Object]', 'special');
    return inspectList(this.constructor.name, this.#pairs, options);
  }
}
defineInterface(URLSearchParams);
Object.defineProperty(URLSearchParams.prototype, Symbol.iterator, {
  value: URLSearchParams.prototype.entries,
  writable: true,
  configurable: true,
});

exports.URLSearchParams = URLSearchParams;
