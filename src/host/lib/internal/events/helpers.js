// The static functions of `events`, which work on emitters and on event targets alike.
'use strict';

const EventEmitter = require('events');
const Queue = require('internal/queue');
const check = require('internal/validate');

const abortError = (signal) => new (require('internal/errors').AbortError)(undefined, { cause: signal.reason });
const isEmitter = (source) => typeof source?.on === 'function';

function targetState(target, name) {
  const state = require('internal/web/event_target').stateOf(target);
  return state ?? check.wrongType(name, ['EventEmitter', 'EventTarget'], target);
}

// Listeners that are removed together.
class Subscriptions {
  #undo = [];

  add(source, name, listener) {
    if (isEmitter(source)) {
      source.on(name, listener);
      this.#undo.push(() => source.removeListener(name, listener));
    } else if (typeof source?.addEventListener === 'function') {
      source.addEventListener(name, listener);
      this.#undo.push(() => source.removeEventListener(name, listener));
    } else {
      check.wrongType('emitter', 'EventEmitter', source);
    }
  }

  // An 'error' or an abort.
  addFailure(source, name, signal, listener) {
    if (name !== 'error' && isEmitter(source)) this.add(source, 'error', listener);
    if (signal) this.#undo.push(addAbortListener(signal, () => listener(abortError(signal)))[Symbol.dispose]);
  }

  clear() {
    for (const undo of this.#undo.splice(0)) undo();
  }
}

function addAbortListener(signal, listener) {
  check.validateAbortSignal(signal ?? null, 'signal');
  check.validateFunction(listener, 'listener');
  const { kUnstoppable } = require('internal/web/event_target');
  if (signal.aborted) queueMicrotask(() => listener());
  else signal.addEventListener('abort', listener, { once: true, [kUnstoppable]: true });
  return { __proto__: null, [Symbol.dispose]: () => signal.removeEventListener('abort', listener) };
}

function signalOf(options) {
  check.validateObject(options, 'options');
  check.validateAbortSignal(options.signal, 'options.signal');
  if (options.signal?.aborted) throw abortError(options.signal);
  return options.signal;
}

async function once(source, name, options = {}) {
  const signal = signalOf(options);
  return new Promise((resolve, reject) => {
    const subscriptions = new Subscriptions();
    subscriptions.add(source, name, (...args) => {
      subscriptions.clear();
      resolve(args);
    });
    subscriptions.addFailure(source, name, signal, (error) => {
      subscriptions.clear();
      reject(error);
    });
  });
}

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}).prototype);

// `toValue` makes what is yielded from an event's arguments.
function on(source, name, options = {}, toValue = (args) => args) {
  const signal = signalOf(options);
  const { highWaterMark = Number.MAX_SAFE_INTEGER, lowWaterMark = 1 } = options;
  check.validateInteger(highWaterMark, 'options.highWaterMark', 1);
  check.validateInteger(lowWaterMark, 'options.lowWaterMark', 1);
  const values = new Queue();
  const readers = new Queue();
  const subscriptions = new Subscriptions();
  let isPaused = false;
  let isOver = false;
  let failure = null;

  function finish() {
    const result = { value: undefined, done: true };
    isOver = true;
    subscriptions.clear();
    for (const reader of readers.takeAll()) reader.resolve(result);
    return Promise.resolve(result);
  }

  function fail(error) {
    if (readers.length > 0) readers.shift().reject(error);
    else failure = { error };
    finish();
  }

  subscriptions.add(source, name, (...args) => {
    if (readers.length > 0) return readers.shift().resolve({ value: toValue(args), done: false });
    values.push(toValue(args));
    if (isPaused || values.length <= highWaterMark) return undefined;
    isPaused = true;
    source.pause();
    return undefined;
  });
  subscriptions.addFailure(source, name, signal, fail);
  for (const closing of options.close ?? []) subscriptions.add(source, closing, () => void finish());

  return {
    __proto__: AsyncIteratorPrototype,
    next() {
      if (values.length > 0) {
        const value = values.shift();
        if (isPaused && values.length < lowWaterMark) {
          isPaused = false;
          if (!isOver) source.resume();
        }
        return Promise.resolve({ value, done: false });
      }
      if (failure !== null) {
        const { error } = failure;
        failure = null;
        return Promise.reject(error);
      }
      if (isOver) return finish();
      const reader = Promise.withResolvers();
      readers.push(reader);
      return reader.promise;
    },
    return: finish,
    throw(error) {
      if (!(error instanceof Error)) check.wrongType('EventEmitter.AsyncIterator', 'Error', error);
      fail(error);
    },
  };
}

function getEventListeners(source, name) {
  if (typeof source?.listeners === 'function') return source.listeners(name);
  return (targetState(source, 'emitter').listeners.get(name) ?? []).map(({ callback }) => callback);
}

function getMaxListeners(source) {
  if (typeof source?.getMaxListeners === 'function') return EventEmitter.prototype.getMaxListeners.call(source);
  return targetState(source, 'emitter').limit ?? EventEmitter.defaultMaxListeners;
}

function setMaxListeners(limit = EventEmitter.defaultMaxListeners, sources = []) {
  check.validateNumber(limit, 'setMaxListeners', 0);
  if (sources.length === 0) EventEmitter.defaultMaxListeners = limit;
  for (const source of sources) {
    if (typeof source?.setMaxListeners === 'function') source.setMaxListeners(limit);
    else targetState(source, 'eventTargets').limit = limit;
  }
}

module.exports = { abortError, addAbortListener, getEventListeners, getMaxListeners, on, once, setMaxListeners };
