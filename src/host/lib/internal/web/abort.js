// https://dom.spec.whatwg.org/#aborting-ongoing-activities
'use strict';

const check = require('internal/validate');
const { EventTarget, fireEvent, stateOf } = require('internal/web/event_target');
const { defineInterface, inspectAs, kInspect, kPrivate, requirePrivate } = require('internal/web/interface');

const domException = (message, name) => new (require('internal/web/dom_exception').DOMException)(message, name);
const defaultReason = () => domException('This operation was aborted', 'AbortError');

// A source holds what AbortSignal.any() made of it weakly, until that has a listener: a long-lived one must not leak.
const deadFollowers = new FinalizationRegistry(({ followers, reference }) => followers.delete(reference));

let abort;

class AbortSignal extends EventTarget {
  #isAborted = false;
  #reason;
  #handler; // Undefined until `onabort` is first set.
  #sources; // For one made by any(): signals that were not.
  #followers = new Map(); // By weak reference: the signal too, if it is held strongly.

  static {
    abort = (signal, reason) => {
      if (signal.#isAborted) return;
      const all = [signal, ...signal.#followers.keys().map((reference) => reference.deref())];
      const affected = all.filter((each) => each !== undefined && !each.#isAborted);
      signal.#followers.clear();
      for (const each of affected) [each.#isAborted, each.#reason] = [true, reason];
      for (const each of affected) fireEvent(each, 'abort');
    };
  }

  constructor(key = undefined) {
    requirePrivate(key);
    super();
    stateOf(this).limit = 0;
  }

  get aborted() {
    return this.#isAborted;
  }

  get reason() {
    return this.#reason;
  }

  throwIfAborted() {
    if (this.#isAborted) throw this.#reason;
  }

  get onabort() {
    return this.#handler ?? null;
  }

  set onabort(handler) {
    if (this.#handler === undefined) this.addEventListener('abort', (event) => this.#handler?.call(this, event));
    this.#handler = typeof handler === 'function' ? handler : null;
  }

  static abort(reason = defaultReason()) {
    const signal = new AbortSignal(kPrivate);
    abort(signal, reason);
    return signal;
  }

  static timeout(delay) {
    check.validateUint32(delay, 'delay');
    const signal = new AbortSignal(kPrivate);
    const expire = () => abort(signal, domException('The operation was aborted due to timeout', 'TimeoutError'));
    require('timers').setTimeout(expire, delay).unref();
    return signal;
  }

  static any(iterable) {
    if (typeof iterable !== 'object' || !iterable?.[Symbol.iterator]) check.wrongType('signals', 'Array', iterable);
    const signals = [...iterable];
    signals.forEach(
      (signal, i) => signal instanceof AbortSignal || check.wrongType(`signals[${i}]`, 'AbortSignal', signal),
    );
    const aborted = signals.find((signal) => signal.#isAborted);
    if (aborted !== undefined) return AbortSignal.abort(aborted.#reason);
    const follower = new AbortSignal(kPrivate);
    const reference = new WeakRef(follower);
    follower.#sources = signals.flatMap((signal) => signal.#sources ?? signal);
    for (const source of follower.#sources) {
      source.#followers.set(reference, undefined);
      deadFollowers.register(follower, { followers: source.#followers, reference });
    }
    stateOf(follower).onListener = (self) => self.#sources.forEach((source) => source.#followers.set(reference, self));
    return follower;
  }

  [kInspect](depth, options) {
    return inspectAs(this, { aborted: this.aborted }, depth, options);
  }
}
defineInterface(AbortSignal);

class AbortController {
  #signal = new AbortSignal(kPrivate);

  get signal() {
    return this.#signal;
  }

  abort(reason = defaultReason()) {
    abort(this.#signal, reason);
  }

  [kInspect](depth, options) {
    return inspectAs(this, { signal: this.signal }, depth, options);
  }
}
defineInterface(AbortController);

module.exports = { AbortController, AbortSignal };
