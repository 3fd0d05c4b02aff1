// https://dom.spec.whatwg.org/#events, with no tree: an event only ever visits its target.
'use strict';

const process = require('process');
const check = require('internal/validate');
const { defineInterface, inspectAs, kInspect, requireArguments } = require('internal/web/interface');

// An option for the library's own listeners, which run even after stopImmediatePropagation().
const kUnstoppable = Symbol('unstoppable');

let stateOfEvent;

class Event {
  #state;

  static {
    stateOfEvent = (event) => (Object(event) === event && #state in event ? event.#state : undefined);
  }

  constructor(type, options = undefined) {
    requireArguments(arguments.length, 'type');
    if (options !== undefined && options !== null) check.validateObject(options, 'options');
    this.#state = {
      type: `${type}`,
      bubbles: Boolean(options?.bubbles),
      cancelable: Boolean(options?.cancelable),
      composed: Boolean(options?.composed),
      timeStamp: process.uptime() * 1000,
      target: null,
      isDispatching: false,
      isInPassiveListener: false,
      isCancelled: false,
      isStopped: false,
      isStoppedAtOnce: false,
      isTrusted: false,
    };
  }

  initEvent(type, bubbles = false, cancelable = false) {
    requireArguments(arguments.length, 'type');
    if (this.#state.isDispatching) return;
    Object.assign(this.#state, { type: `${type}`, bubbles: Boolean(bubbles), cancelable: Boolean(cancelable) });
  }

  stopImmediatePropagation() {
    this.#state.isStopped = this.#state.isStoppedAtOnce = true;
  }

  stopPropagation() {
    this.#state.isStopped = true;
  }

  preventDefault() {
    if (this.#state.cancelable && !this.#state.isInPassiveListener) this.#state.isCancelled = true;
  }

  composedPath() {
    return this.#state.isDispatching ? [this.#state.target] : [];
  }

  get cancelBubble() {
    return this.#state.isStopped;
  }

  set cancelBubble(value) {
    if (value) this.#state.isStopped = true;
  }

  [kInspect](depth, options) {
    const { type, defaultPrevented, cancelable, timeStamp } = this;
    return inspectAs(this, { type, defaultPrevented, cancelable, timeStamp }, depth, options);
  }
}

for (const [name, read] of Object.entries({
  type: (state) => state.type,
  target: (state) => state.target,
  srcElement: (state) => state.target,
  currentTarget: (state) => (state.isDispatching ? state.target : null),
  eventPhase: (state) => (state.isDispatching ? Event.AT_TARGET : Event.NONE),
  bubbles: (state) => state.bubbles,
  cancelable: (state) => state.cancelable,
  composed: (state) => state.composed,
  defaultPrevented: (state) => state.isCancelled,
  returnValue: (state) => !state.isCancelled,
  timeStamp: (state) => state.timeStamp,
  isTrusted: (state) => state.isTrusted,
})) {
  Object.defineProperty(Event.prototype, name, {
    configurable: true,
    get() {
      return read(stateOfEvent(this) ?? invalidThis('Event'));
    },
  });
}
defineInterface(Event, { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 });

function invalidThis(name) {
  throw require('internal/errors').ERR_INVALID_THIS(name);
}

class CustomEvent extends Event {
  #detail;

  constructor(type, options = undefined) {
    requireArguments(arguments.length, 'type');
    super(type, options);
    this.#detail = options?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }
}
defineInterface(CustomEvent);

function reportUncaught(error) {
  process.nextTick(() => {
    throw error;
  });
}

function isListener(callback) {
  if (callback === undefined || callback === null) return false;
  return Object(callback) === callback || check.wrongType('listener', 'EventListener', callback);
}

// A list of listeners may be in a dispatch, so it is replaced, not changed.
function removeListener({ listeners }, type, listener) {
  listener.isRemoved = true;
  const rest = listeners.get(type).filter((other) => other !== listener);
  if (rest.length > 0) listeners.set(type, rest);
  else listeners.delete(type);
}

function dispatch(target, event) {
  const targetState = stateOf(target) ?? invalidThis('EventTarget');
  const state = stateOfEvent(event) ?? check.wrongType('event', 'Event', event);
  if (state.isDispatching) {
    const message = `The event "${state.type}" is already being dispatched`;
    throw require('internal/errors').codedError(Error, 'ERR_EVENT_RECURSION', message);
  }
  state.target = target;
  state.isDispatching = true;
  const list = targetState.listeners.get(state.type) ?? [];
  for (let i = 0, count = list.length; i < count; i++) {
    const { callback, once, passive, isRemoved, isUnstoppable } = list[i];
    if (isRemoved || (state.isStoppedAtOnce && !isUnstoppable)) continue;
    if (once) removeListener(targetState, state.type, list[i]);
    state.isInPassiveListener = passive;
    try {
      const result = typeof callback === 'function' ? callback.call(target, event) : callback.handleEvent?.(event);
      if (typeof result?.then === 'function') result.then(undefined, reportUncaught);
    } catch (error) {
      reportUncaught(error);
    }
  }
  state.isDispatching = state.isInPassiveListener = false;
  return !state.isCancelled;
}

let stateOf;

class EventTarget {
  // `onListener` lets a subclass know that it is being listened to.
  #state = { listeners: new Map(), limit: undefined, hasWarned: false, onListener: undefined };

  static {
    stateOf = (target) => (Object(target) === target && #state in target ? target.#state : undefined);
  }

  addEventListener(type, callback, options = undefined) {
    const state = stateOf(this) ?? invalidThis('EventTarget');
    requireArguments(arguments.length, 'type', 'listener');
    if (typeof options === 'boolean') options = { capture: options };
    else if (options !== undefined && options !== null && Object(options) !== options)
      check.validateObject(options, 'options');
    const { capture, once, passive, signal } = options ?? {};
    check.validateAbortSignal(signal, 'options.signal');
    if (!isListener(callback) || signal?.aborted) return;
    type = `${type}`;
    const list = state.listeners.get(type) ?? [];
    if (list.some((other) => other.callback === callback && other.capture === Boolean(capture))) return;
    const isUnstoppable = Boolean(options?.[kUnstoppable]);
    const listener = { callback, capture: Boolean(capture), once, passive, isUnstoppable, isRemoved: false };
    list.push(listener);
    state.listeners.set(type, list);
    state.onListener?.(this);
    const remove = () => listener.isRemoved || removeListener(state, type, listener);
    signal?.addEventListener('abort', remove, { once: true, [kUnstoppable]: true });

    const limit = state.limit ?? require('events').defaultMaxListeners;
    if (limit > 0 && list.length > limit && !state.hasWarned) {
      state.hasWarned = true;
      require('internal/events/failures').warnOfLeak('EventTarget', this, type, list.length, limit);
    }
  }

  removeEventListener(type, callback, options = undefined) {
    const state = stateOf(this) ?? invalidThis('EventTarget');
    requireArguments(arguments.length, 'type', 'listener');
    if (!isListener(callback)) return;
    const capture = Boolean(typeof options === 'boolean' ? options : options?.capture);
    const listener = state.listeners
      .get(`${type}`)
      ?.find((other) => other.callback === callback && other.capture === capture);
    if (listener !== undefined) removeListener(state, `${type}`, listener);
  }

  dispatchEvent(event) {
    requireArguments(arguments.length, 'event');
    return dispatch(this, event);
  }

  [kInspect](depth, options) {
    return inspectAs(this, {}, depth, options);
  }
}
defineInterface(EventTarget);

function fireEvent(target, type) {
  const event = new Event(type);
  stateOfEvent(event).isTrusted = true;
  dispatch(target, event);
}

module.exports = { CustomEvent, Event, EventTarget, fireEvent, kUnstoppable, stateOf };
