// https://nodejs.org/api/events.html#class-eventseventemitterasyncresource-extends-eventemitter
'use strict';

const { AsyncResource } = require('async_hooks');
const EventEmitter = require('events');
const { validateString } = require('internal/validate');

module.exports = class EventEmitterAsyncResource extends EventEmitter {
  #resource;

  constructor(nameOrOptions) {
    const options = typeof nameOrOptions === 'string' ? { name: nameOrOptions } : nameOrOptions;
    if (new.target === EventEmitterAsyncResource) validateString(options?.name, 'options.name');
    super(options);
    this.#resource = new AsyncResource(options?.name || new.target.name, options);
    this.#resource.eventEmitter = this;
  }

  emit(...args) {
    return this.#resource.runInAsyncScope(super.emit, this, ...args);
  }

  emitDestroy() {
    this.#resource.emitDestroy();
  }

  get asyncId() {
    return this.#resource.asyncId();
  }

  get triggerAsyncId() {
    return this.#resource.triggerAsyncId();
  }

  get asyncResource() {
    return this.#resource;
  }
};
