'use strict';
const EventEmitter = require('events');
const attempt = (action) => { try { console.log(action()); } catch (error) { console.log(error.name, error.code, error.message, error.context); } };
const emitter = new EventEmitter();
const named = (name) => ({ [name](...args) { console.log(name, this === emitter, args); } })[name];
const [a, b, c] = ['a', 'b', 'c'].map(named);
emitter.on('newListener', (name, listener) => console.log('new', name, listener.name));
emitter.on('x', a).once('x', b).prependListener('x', c).on('x', a);
console.log(emitter.listeners('x'), emitter.rawListeners('x')[2].listener, emitter.listenerCount('x'), emitter.listenerCount('x', a));
console.log(emitter.emit('x', 1, 2), emitter.emit('y'), emitter.eventNames());
emitter.prependOnceListener('x', () => emitter.off('x', c).on('x', b)).emit('x');
emitter.emit('x');
emitter.on('removeListener', (name, listener) => console.log('removed', name, listener.name)).removeAllListeners();
console.log(emitter._events, emitter._eventsCount);
attempt(() => emitter.emit('error', { why: 1 }));
attempt(() => emitter.on(EventEmitter.errorMonitor, () => console.log('monitored')).emit('error', new RangeError('r')));
attempt(() => emitter.on('x', 1));
attempt(() => emitter.setMaxListeners(-1));
attempt(() => (EventEmitter.defaultMaxListeners = 'many'));
attempt(() => EventEmitter.getEventListeners({}, 'x'));
const mixed = Object.assign({}, EventEmitter.prototype);
console.log(mixed.on('x', a).emit('x'), EventEmitter.listenerCount(mixed, 'x'));
process.removeAllListeners('warning').on('warning', (warning) => console.log(warning.name, warning.message, warning.count));
emitter.setMaxListeners(1).on('leak', a).on('leak', b).on('leak', c);

(async () => {
  const source = new EventEmitter({ captureRejections: true });
  source.on('fail', async () => { throw new Error('captured'); }).emit('fail');
  console.log((await EventEmitter.once(source, 'error'))[0].message);
  setImmediate(() => source.emit('error', new Error('instead')));
  await EventEmitter.once(source, 'never').catch((error) => console.log(error.message, source.eventNames()));
  await EventEmitter.once(source, 'never', { signal: AbortSignal.abort(7) }).catch((error) => console.log(error.name, error.code, error.cause));
  const events = EventEmitter.on(source, 'item', { close: ['done'] });
  source.emit('item', 1), source.emit('item', 2, 3);
  setImmediate(() => source.emit('done'));
  console.log(await Array.fromAsync(events), source.eventNames());
  const controller = new AbortController();
  const target = new EventTarget();
  setImmediate(() => (target.dispatchEvent(new Event('ping')), controller.abort()));
  try {
    for await (const [event] of EventEmitter.on(target, 'ping', controller)) console.log(event.type);
  } catch (error) {
    console.log(error.name, EventEmitter.getEventListeners(target, 'ping'));
  }
})();
