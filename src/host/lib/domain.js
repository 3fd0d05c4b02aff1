// https://nodejs.org/api/domain.html. It is deprecated, but gulp runs every task in a domain.
'use strict';

const { AsyncLocalStorage } = require('async_hooks');
const EventEmitter = require('events');
const process = require('process');

const { emit } = EventEmitter.prototype;
const { init } = EventEmitter;

const entries = new AsyncLocalStorage(); // Holds the innermost entry: a domain, and the entry outside it.
const activeDomain = () => entries.getStore()?.domain ?? null;

function* enteredDomains() {
  for (let entry = entries.getStore(); entry !== undefined; entry = entry.outer) yield entry;
}

const setDomain = (object, value) =>
  Reflect.defineProperty(object, 'domain', { value, writable: true, configurable: true, enumerable: false });

function annotate(error, domain, details) {
  if (Object(error) !== error) return error;
  setDomain(error, domain);
  for (const name in details) Reflect.set(error, name, details[name]);
  return error;
}

// A listener runs outside its domain, so that what it throws does not come back to it.
function report(domain, error) {
  let entry = entries.getStore();
  while (entry?.domain === domain) entry = entry.outer;
  entries.run(entry, () => domain.emit('error', error));
}

// An exception leaves the domain entered, which is how it is found when the exception turns out to be uncaught.
function callWithin(domain, fn, receiver, args) {
  domain.enter();
  const result = Reflect.apply(fn, receiver, args);
  domain.exit();
  return result;
}

class Domain extends EventEmitter {
  members = [];

  enter() {
    const entry = { domain: this, outer: entries.getStore() };
    entries.enterWith(entry);
    // Later callbacks inherit only the innermost domain.
    if (entry.outer !== undefined) process.nextTick(() => (entry.outer = undefined));
  }

  exit() {
    const entry = enteredDomains().find(({ domain }) => domain === this);
    if (entry !== undefined) entries.enterWith(entry.outer);
  }

  add(emitter) {
    if (emitter.domain === this) return;
    emitter.domain?.remove(emitter);
    // Errors would go round a ring of domains for ever.
    for (let outer = this; outer; outer = outer.domain) if (outer === emitter) return;
    setDomain(emitter, this);
    this.members.push(emitter);
  }

  remove(emitter) {
    emitter.domain = null;
    this.members = this.members.filter((member) => member !== emitter);
  }

  run(fn, ...args) {
    return callWithin(this, fn, this, args);
  }

  bind(fn) {
    const domain = this;
    function bound(...args) {
      return callWithin(domain, fn, this, args);
    }
    setDomain(bound, domain);
    return bound;
  }

  intercept(fn) {
    const domain = this;
    return function intercepted(error, ...args) {
      if (!(error instanceof Error)) return callWithin(domain, fn, this, args);
      domain.emit('error', annotate(error, domain, { domainBound: fn, domainThrown: false }));
    };
  }
}

// Gives whether a domain took the exception. What its listener throws goes to the next domain out.
function takeUncaught(error) {
  const entry = enteredDomains().find(({ domain }) => domain.listenerCount('error') > 0);
  entries.enterWith(entry);
  if (entry === undefined) return false;
  try {
    report(entry.domain, annotate(error, entry.domain, { domainThrown: true }));
  } catch (next) {
    entries.enterWith(entry.outer);
    if (!takeUncaught(next)) throw next;
  }
  entries.enterWith(undefined);
  return true;
}

require('internal/process/failures').offerFirstTo(takeUncaught);

EventEmitter.usingDomains = true;
EventEmitter.init = function (options) {
  setDomain(this, this instanceof Domain ? null : activeDomain());
  return init.call(this, options);
};
EventEmitter.prototype.emit = function (...args) {
  const { domain } = this;
  const isError = args[0] === 'error';
  if (!(domain instanceof Domain) || this === process || (isError && this.listenerCount('error') > 0))
    return Reflect.apply(emit, this, args);
  if (!isError) return callWithin(domain, emit, this, args);
  const error = args[1] || require('internal/events/failures').unhandledError(args[1]);
  report(domain, annotate(error, domain, { domainEmitter: this, domainThrown: false }));
  return false;
};

const active = {
  enumerable: true,
  configurable: true,
  get: activeDomain,
  set: (domain) => entries.enterWith(domain ? { domain } : undefined),
};
Object.defineProperty(process, 'domain', active);

const create = () => new Domain();

module.exports = Object.defineProperties(
  { Domain, createDomain: create, create },
  {
    active,
    _stack: { enumerable: true, get: () => Array.from(enteredDomains(), ({ domain }) => domain).reverse() },
  },
);
