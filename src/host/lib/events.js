// https://nodejs.org/api/events.html
// Packages read and write `_events`, so it has Node's form: a name maps to its one listener, or to an array of several.
// An array is never changed while it may be in an `emit`, apart from growing at its end.
'use strict';

const check = () => require('internal/validate');
const errorMonitor = Symbol('events.errorMonitor');
const captureRejectionSymbol = Symbol.for('nodejs.rejection');
const kCapture = Symbol('kCapture');
let defaultMaxListeners = 10;

function EventEmitter(options) {
  EventEmitter.init.call(this, options);
}

function forgetAll(emitter) {
  emitter._events = { __proto__: null };
  emitter._eventsCount = 0;
}

function forget(emitter, name) {
  if (--emitter._eventsCount === 0) forgetAll(emitter);
  else delete emitter._events[name];
}

function init(options) {
  if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) forgetAll(this);
  this._maxListeners ||= undefined;
  if (options?.captureRejections) check().validateBoolean(options.captureRejections, 'options.captureRejections');
  this[kCapture] = options?.captureRejections || EventEmitter.prototype[kCapture];
}

function checkListener(listener) {
  if (typeof listener !== 'function') check().validateFunction(listener, 'listener');
}

const limitOf = (emitter) => emitter._maxListeners ?? defaultMaxListeners;
const unwrap = (listener) => listener.listener ?? listener;
const rare = () => require('internal/events/failures');

function listOf(emitter, name) {
  const entry = emitter._events?.[name];
  return entry === undefined ? [] : typeof entry === 'function' ? [entry] : entry;
}

function add(emitter, name, listener, isFirst) {
  checkListener(listener);
  if (emitter._events === undefined) forgetAll(emitter);
  if (emitter._events.newListener !== undefined) emitter.emit('newListener', name, unwrap(listener));
  const events = emitter._events;
  let list = events[name];
  if (list === undefined) {
    events[name] = listener;
    emitter._eventsCount++;
    return emitter;
  }
  if (typeof list === 'function') list = events[name] = isFirst ? [listener, list] : [list, listener];
  else if (isFirst) list = replaceList(events, name, [listener, ...list]);
  else list.push(listener);
  const limit = limitOf(emitter);
  if (limit > 0 && list.length > limit && !list.warned) {
    list.warned = true;
    rare().warnOfLeak('EventEmitter', emitter, name, list.length, limit);
  }
  return emitter;
}

function replaceList(events, name, list) {
  if (events[name].warned) list.warned = true;
  return (events[name] = list);
}

function wrapOnce(emitter, name, listener) {
  checkListener(listener);
  let hasFired = false;
  function onceWrapper(...args) {
    if (hasFired) return undefined;
    hasFired = true;
    emitter.removeListener(name, onceWrapper);
    return listener.apply(emitter, args);
  }
  onceWrapper.listener = listener;
  return onceWrapper;
}

function captureRejection(emitter, result, name, args) {
  const report = (error) => {
    if (typeof emitter[captureRejectionSymbol] === 'function') {
      emitter[captureRejectionSymbol](error, name, ...args);
      return;
    }
    emitter[kCapture] = false; // Or a listener of 'error' that rejects would be called for ever.
    try {
      emitter.emit('error', error);
    } finally {
      emitter[kCapture] = true;
    }
  };
  try {
    const { then } = result;
    if (typeof then === 'function') then.call(result, undefined, (error) => process.nextTick(report, error));
  } catch (error) {
    emitter.emit('error', error);
  }
}

const methods = {
  _events: undefined,
  _eventsCount: 0,
  _maxListeners: undefined,

  setMaxListeners(limit) {
    if (!(typeof limit === 'number' && limit >= 0)) check().validateNumber(limit, 'setMaxListeners', 0);
    this._maxListeners = limit;
    return this;
  },

  getMaxListeners() {
    return limitOf(this);
  },

  emit(name, ...args) {
    if (name === 'error' && this._events?.[errorMonitor] !== undefined) this.emit(errorMonitor, ...args);
    const entry = this._events?.[name];
    if (entry === undefined) {
      if (name !== 'error') return false;
      throw args[0] instanceof Error ? args[0] : rare().unhandledError(args[0]);
    }
    if (typeof entry === 'function') {
      const result = entry.apply(this, args);
      if (result !== undefined && result !== null && this[kCapture]) captureRejection(this, result, name, args);
      return true;
    }
    for (let i = 0, count = entry.length; i < count; i++) {
      const result = entry[i].apply(this, args);
      if (result !== undefined && result !== null && this[kCapture]) captureRejection(this, result, name, args);
    }
    return true;
  },

  addListener(name, listener) {
    return add(this, name, listener, false);
  },

  prependListener(name, listener) {
    return add(this, name, listener, true);
  },

  once(name, listener) {
    this.on(name, wrapOnce(this, name, listener));
    return this;
  },

  prependOnceListener(name, listener) {
    this.prependListener(name, wrapOnce(this, name, listener));
    return this;
  },

  removeListener(name, listener) {
    checkListener(listener);
    const events = this._events;
    const list = listOf(this, name);
    let index = list.length - 1;
    while (index >= 0 && list[index] !== listener && list[index].listener !== listener) index--;
    if (index < 0) return this;
    if (list.length === 1) forget(this, name);
    else if (list.length === 2) events[name] = list[1 - index];
    else replaceList(events, name, list.toSpliced(index, 1));
    if (events.removeListener !== undefined) {
      this.emit('removeListener', name, list.length === 1 ? unwrap(list[0]) : listener);
    }
    return this;
  },

  removeAllListeners(...names) {
    const events = this._events;
    if (events === undefined) return this;
    const isWatched = events.removeListener !== undefined;
    if (names.length === 0) {
      if (isWatched) {
        for (const name of Reflect.ownKeys(events)) if (name !== 'removeListener') this.removeAllListeners(name);
        this.removeAllListeners('removeListener');
      }
      forgetAll(this);
    } else if (isWatched) {
      for (const listener of listOf(this, names[0]).toReversed()) this.removeListener(names[0], listener);
    } else if (events[names[0]] !== undefined) {
      forget(this, names[0]);
    }
    return this;
  },

  listeners(name) {
    return listOf(this, name).map(unwrap);
  },

  rawListeners(name) {
    return listOf(this, name).slice();
  },

  listenerCount(name, listener) {
    if (listener !== undefined && listener !== null) {
      return listOf(this, name).filter((other) => other === listener || other.listener === listener).length;
    }
    const entry = this._events?.[name];
    return entry === undefined ? 0 : typeof entry === 'function' ? 1 : entry.length;
  },

  eventNames() {
    return this._eventsCount > 0 ? Reflect.ownKeys(this._events) : [];
  },
};
Object.assign(EventEmitter.prototype, methods, { on: methods.addListener, off: methods.removeListener });
Object.defineProperty(EventEmitter.prototype, kCapture, { value: false, writable: true });

const helpers = () => require('internal/events/helpers');

module.exports = Object.assign(EventEmitter, {
  addAbortListener: (signal, listener) => helpers().addAbortListener(signal, listener),
  once: (emitter, name, options) => helpers().once(emitter, name, options),
  on: (emitter, name, options) => helpers().on(emitter, name, options),
  getEventListeners: (emitter, name) => helpers().getEventListeners(emitter, name),
  getMaxListeners: (emitter) => helpers().getMaxListeners(emitter),
  listenerCount: (emitter, name) => helpers().getEventListeners(emitter, name).length,
  setMaxListeners: (limit, ...targets) => helpers().setMaxListeners(limit, targets),
  EventEmitter,
  usingDomains: false,
  captureRejectionSymbol,
  errorMonitor,
  init,
});

Object.defineProperties(EventEmitter, {
  captureRejections: {
    enumerable: true,
    get: () => EventEmitter.prototype[kCapture],
    set(value) {
      check().validateBoolean(value, 'EventEmitter.captureRejections');
      EventEmitter.prototype[kCapture] = value;
    },
  },
  defaultMaxListeners: {
    enumerable: true,
    get: () => defaultMaxListeners,
    set(limit) {
      check().validateNumber(limit, 'defaultMaxListeners', 0);
      defaultMaxListeners = limit;
    },
  },
  EventEmitterAsyncResource: {
    enumerable: true,
    configurable: true,
    get: () => require('internal/events/async_resource'),
  },
});
