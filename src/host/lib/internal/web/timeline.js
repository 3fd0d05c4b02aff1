// https://w3c.github.io/performance-timeline/ and https://w3c.github.io/user-timing/
'use strict';

const { codedError, ERR_MISSING_ARGS } = require('internal/errors');
const check = require('internal/validate');
const {
  defineInterface,
  inspectAs,
  kInspect,
  kPrivate,
  requireArguments,
  requirePrivate,
} = require('internal/web/interface');
const { now } = require('internal/web/performance');

const domException = (message, name) => new (require('internal/web/dom_exception').DOMException)(message, name);
const copyOf = (detail) => (detail === undefined ? null : binding('util').clone(detail));

class PerformanceEntry {
  #fields;

  constructor(key = undefined, fields = undefined) {
    requirePrivate(key);
    this.#fields = fields;
  }

  get name() {
    return this.#fields.name;
  }

  get entryType() {
    return this.#fields.entryType;
  }

  get startTime() {
    return this.#fields.startTime;
  }

  get duration() {
    return this.#fields.duration;
  }

  get detail() {
    return this.#fields.detail;
  }

  toJSON() {
    return { ...this.#fields };
  }

  [kInspect](depth, options) {
    return inspectAs(this, this.#fields, depth, options);
  }
}

function checkTimestamp(time, name) {
  check.validateNumber(time, name);
  if (time < 0) throw codedError(TypeError, 'ERR_PERFORMANCE_INVALID_TIMESTAMP', `${time} is not a valid timestamp`);
  return time;
}

class PerformanceMark extends PerformanceEntry {
  constructor(name, options = undefined) {
    requireArguments(arguments.length, 'name');
    check.validateObject(options ?? {}, 'options');
    const startTime = checkTimestamp(options?.startTime ?? now(), 'startTime');
    super(kPrivate, { name: `${name}`, entryType: 'mark', startTime, duration: 0, detail: copyOf(options?.detail) });
  }
}

class PerformanceMeasure extends PerformanceEntry {}

class PerformanceObserverEntryList {
  #entries;

  constructor(key = undefined, entries = undefined) {
    requirePrivate(key);
    this.#entries = entries.sort((one, other) => one.startTime - other.startTime);
  }

  getEntries() {
    return this.#entries.slice();
  }

  getEntriesByType(type) {
    requireArguments(arguments.length, 'type');
    return this.#entries.filter((entry) => entry.entryType === `${type}`);
  }

  getEntriesByName(name, type = undefined) {
    requireArguments(arguments.length, 'name');
    return this.#entries.filter(
      (entry) => entry.name === `${name}` && (type === undefined || entry.entryType === `${type}`),
    );
  }
}

const buffers = { mark: new Map(), measure: new Map() }; // The entries of each name.
const bufferedOf = (type) => [...(buffers[type]?.values() ?? [])].flat();
const observers = new Map(); // Each with a function that takes an entry.

class PerformanceObserver {
  #callback;
  #types = new Set();
  #pending = [];

  constructor(callback) {
    check.validateFunction(callback, 'callback');
    this.#callback = callback;
  }

  static get supportedEntryTypes() {
    return Object.freeze(['function', 'mark', 'measure']);
  }

  #receive(entry) {
    if (!this.#types.has(entry.entryType) || this.#pending.push(entry) > 1) return;
    require('timers').setImmediate(() => {
      if (this.#pending.length > 0)
        this.#callback(new PerformanceObserverEntryList(kPrivate, this.takeRecords()), this);
    });
  }

  observe(options = {}) {
    check.validateObject(options, 'options');
    const { entryTypes, type, buffered } = options;
    if (entryTypes === undefined && type === undefined) throw ERR_MISSING_ARGS('options.entryTypes', 'options.type');
    if (entryTypes !== undefined) {
      if (type !== undefined)
        check.wrongValue('options.entryTypes', entryTypes, 'can not be set with options.type together');
      if (!Array.isArray(entryTypes)) check.wrongType('options.entryTypes', 'string[]', entryTypes);
      this.#types.clear();
    }
    for (const each of entryTypes ?? [type]) this.#types.add(each);
    observers.set(this, (entry) => this.#receive(entry));
    if (buffered) for (const entry of bufferedOf(type)) this.#receive(entry);
  }

  disconnect() {
    observers.delete(this);
    this.#types.clear();
    this.#pending = [];
  }

  takeRecords() {
    return this.#pending.splice(0);
  }
}

function record(entry) {
  const buffer = buffers[entry.entryType];
  if (buffer?.has(entry.name)) buffer.get(entry.name).push(entry);
  else buffer?.set(entry.name, [entry]);
  for (const receive of observers.values()) receive(entry);
  return entry;
}

function timeOf(mark) {
  if (mark === undefined) return undefined;
  if (typeof mark === 'number') return checkTimestamp(mark, 'mark');
  const entry = buffers.mark.get(`${mark}`)?.at(-1);
  if (entry === undefined) throw domException(`The "${mark}" performance mark has not been set`, 'SyntaxError');
  return entry.startTime;
}

function measure(name, startOrOptions, endMark) {
  check.validateString(name, 'name');
  const hasOptions = typeof startOrOptions === 'object';
  const { start, end, duration, detail } = hasOptions ? (startOrOptions ?? {}) : { start: startOrOptions };
  const refuse = (message) => {
    throw codedError(TypeError, 'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', message);
  };
  if (hasOptions && (start ?? end) !== undefined && endMark !== undefined) refuse('endMark must not be specified');
  if (![start, end, duration].includes(undefined))
    refuse('Must not have options.start, options.end, and options.duration specified');
  const hasLength = duration !== undefined;
  const endTime = timeOf(endMark ?? end) ?? (hasLength && start !== undefined ? timeOf(start) + duration : now());
  const startTime = timeOf(start) ?? (hasLength && end !== undefined ? endTime - duration : 0);
  const fields = { name, entryType: 'measure', startTime, duration: endTime - startTime, detail: copyOf(detail) };
  return record(new PerformanceMeasure(kPrivate, fields));
}

function timerify(fn) {
  check.validateFunction(fn, 'fn');
  function timerified(...args) {
    const startTime = now();
    const finish = () => {
      const fields = { name: fn.name, entryType: 'function', startTime, duration: now() - startTime, detail: args };
      record(Object.assign(new PerformanceEntry(kPrivate, fields), args));
    };
    const result = new.target ? Reflect.construct(fn, args) : fn.apply(this, args);
    if (!new.target && typeof result?.finally === 'function') return result.finally(finish);
    finish();
    return result;
  }
  return Object.defineProperties(timerified, {
    length: { value: fn.length },
    name: { value: `timerified ${fn.name}` },
  });
}

const classes = {
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceObserver,
  PerformanceObserverEntryList,
};
for (const Class of Object.values(classes)) defineInterface(Class);

module.exports = {
  ...classes,
  clear: (type, name) => (name === undefined ? buffers[type]?.clear() : buffers[type]?.delete(`${name}`)),
  entries: () => new PerformanceObserverEntryList(kPrivate, Object.keys(buffers).flatMap(bufferedOf)),
  mark: (...args) => record(new PerformanceMark(...args)),
  measure,
  timerify,
};
