// https://nodejs.org/api/async_context.html. The context that the engine carries (runtime/async_context.h) is a Map,
// from each storage to its store. Entering a store makes a new Map.
'use strict';

const { getContext, setContext } = binding('async_context');

const check = () => require('internal/validate');

function runInContext(context, fn, receiver, args) {
  const outer = getContext();
  setContext(context);
  try {
    return Reflect.apply(fn, receiver, args);
  } finally {
    setContext(outer);
  }
}

// Only resources that the program makes have an id.
let lastId = 1;
let current = { resource: {}, id: 1, trigger: 0 };

const kScope = Symbol('scope');

class AsyncResource {
  constructor(type, options = {}) {
    check().validateString(type, 'type');
    const trigger = typeof options === 'number' ? options : (options.triggerAsyncId ?? current.id);
    if (!Number.isSafeInteger(trigger) || trigger < -1) {
      throw require('internal/errors').codedError(
        RangeError,
        'ERR_INVALID_ASYNC_ID',
        `Invalid triggerAsyncId value: ${trigger}`,
      );
    }
    Object.defineProperty(this, kScope, { value: { resource: this, id: ++lastId, trigger, context: getContext() } });
  }

  runInAsyncScope(fn, receiver, ...args) {
    const outer = current;
    current = this[kScope];
    try {
      return runInContext(current.context, fn, receiver, args);
    } finally {
      current = outer;
    }
  }

  emitDestroy() {
    return this; // There are no hooks to tell.
  }

  asyncId() {
    return this[kScope].id;
  }

  triggerAsyncId() {
    return this[kScope].trigger;
  }

  bind(fn, receiver) {
    check().validateFunction(fn, 'fn');
    const resource = this;
    function bound(...args) {
      return resource.runInAsyncScope(fn, receiver === undefined ? this : receiver, ...args);
    }
    return Object.defineProperty(bound, 'length', { value: fn.length });
  }

  static bind(fn, type, receiver) {
    return new AsyncResource(type || fn?.name || 'bound-anonymous-fn').bind(fn, receiver);
  }
}

class AsyncLocalStorage {
  #name;
  #defaultValue;

  constructor(options = {}) {
    check().validateObject(options, 'options');
    this.#name = options.name === undefined ? '' : `${options.name}`;
    this.#defaultValue = options.defaultValue;
  }

  static bind(fn) {
    return AsyncResource.bind(fn);
  }

  static snapshot() {
    return AsyncResource.bind((fn, ...args) => fn(...args));
  }

  get name() {
    return this.#name;
  }

  getStore() {
    const context = getContext();
    return context?.has(this) ? context.get(this) : this.#defaultValue;
  }

  enterWith(store) {
    setContext(new Map(getContext()).set(this, store));
  }

  run(store, fn, ...args) {
    return runInContext(new Map(getContext()).set(this, store), fn, null, args);
  }

  exit(fn, ...args) {
    return this.run(undefined, fn, ...args);
  }

  withScope(store) {
    const outer = this.getStore();
    let isOpen = true;
    const dispose = () => {
      if (isOpen) this.enterWith(outer);
      isOpen = false;
    };
    this.enterWith(store);
    return { dispose, [Symbol.dispose]: dispose };
  }

  disable() {
    getContext()?.delete(this);
  }
}

// A hook can be made, which some packages do as they load, but not turned on.
function createHook() {
  return {
    enable: require('internal/unsupported').unsupportedFunction('AsyncHook.enable'),
    disable() {
      return this;
    },
  };
}

module.exports = {
  AsyncLocalStorage,
  AsyncResource,
  asyncWrapProviders: Object.freeze({ __proto__: null, NONE: 0 }),
  createHook,
  executionAsyncId: () => current.id,
  executionAsyncResource: () => current.resource,
  triggerAsyncId: () => current.trigger,
};
