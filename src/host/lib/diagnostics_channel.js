// https://nodejs.org/api/diagnostics_channel.html
'use strict';

const process = require('process');
const check = require('internal/validate');

function guarded(action) {
  try {
    action();
  } catch (error) {
    process.nextTick(() => {
      throw error;
    });
  }
}

const channels = new Map();

class Channel {
  #subscribers = []; // Replaced, not changed: it may be in a publish.
  #stores = new Map();

  constructor(name) {
    this.name = name;
    channels.set(name, this);
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0 || this.#stores.size > 0;
  }

  subscribe(subscriber) {
    check.validateFunction(subscriber, 'subscription');
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  bindStore(store, transform = (message) => message) {
    this.#stores.set(store, transform);
  }

  unbindStore(store) {
    return this.#stores.delete(store);
  }

  publish(message) {
    for (const subscriber of this.#subscribers) guarded(() => subscriber(message, this.name));
  }

  runStores(message, fn, receiver, ...args) {
    let run = () => {
      this.publish(message);
      return Reflect.apply(fn, receiver, args);
    };
    for (const [store, transform] of this.#stores) {
      guarded(() => (run = store.run.bind(store, transform(message), run)));
    }
    return run();
  }
}

function channel(name) {
  if (typeof name !== 'string' && typeof name !== 'symbol') check.wrongType('channel', ['string', 'symbol'], name);
  return channels.get(name) ?? new Channel(name);
}

const STAGES = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];

class TracingChannel {
  constructor(source) {
    if (typeof source !== 'string' && typeof source !== 'object') {
      check.wrongType('nameOrChannels', ['string', 'object', 'TracingChannel'], source);
    }
    for (const stage of STAGES) {
      const value = typeof source === 'string' ? channel(`tracing:${source}:${stage}`) : source[stage];
      if (!(value instanceof Channel)) check.wrongType(`nameOrChannels.${stage}`, 'Channel', value);
      Object.defineProperty(this, stage, { value });
    }
  }

  get hasSubscribers() {
    return STAGES.some((stage) => this[stage].hasSubscribers);
  }

  subscribe(handlers) {
    for (const stage of STAGES) if (handlers[stage]) this[stage].subscribe(handlers[stage]);
  }

  unsubscribe(handlers) {
    return STAGES.filter((stage) => handlers[stage] && !this[stage].unsubscribe(handlers[stage])).length === 0;
  }

  #fail(context, error) {
    context.error = error;
    this.error.publish(context);
  }

  #trace(context, action) {
    return this.start.runStores(context, () => {
      try {
        return action();
      } catch (error) {
        this.#fail(context, error);
        throw error;
      } finally {
        this.end.publish(context);
      }
    });
  }

  traceSync(fn, context = { __proto__: null }, receiver, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, receiver, args);
    return this.#trace(context, () => (context.result = Reflect.apply(fn, receiver, args)));
  }

  tracePromise(fn, context = { __proto__: null }, receiver, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, receiver, args);
    const finish = () => [this.asyncStart, this.asyncEnd].forEach((stage) => stage.publish(context));
    const onResult = (result) => {
      context.result = result;
      finish();
      return result;
    };
    const onError = (error) => {
      this.#fail(context, error);
      finish();
      throw error;
    };
    return this.#trace(context, () => Promise.resolve(Reflect.apply(fn, receiver, args)).then(onResult, onError));
  }

  traceCallback(fn, position = -1, context = { __proto__: null }, receiver, ...args) {
    if (!this.hasSubscribers) return Reflect.apply(fn, receiver, args);
    const callback = args.at(position);
    check.validateFunction(callback, 'callback');
    const tracer = this;
    function traced(...results) {
      if (results[0]) tracer.#fail(context, results[0]);
      else context.result = results[1];
      return tracer.asyncStart.runStores(context, () => {
        try {
          return callback.apply(this, results);
        } finally {
          tracer.asyncEnd.publish(context);
        }
      });
    }
    return this.#trace(context, () => Reflect.apply(fn, receiver, args.with(position, traced)));
  }
}

module.exports = require('internal/unsupported').unsupported('diagnostics_channel', 'BoundedChannel boundedChannel', {
  Channel,
  channel,
  hasSubscribers: (name) => channels.get(name)?.hasSubscribers ?? false,
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  tracingChannel: (source) => new TracingChannel(source),
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
});
