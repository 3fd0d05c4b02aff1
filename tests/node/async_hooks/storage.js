'use strict';
const { AsyncLocalStorage, AsyncResource } = require('async_hooks');
const { EventEmitterAsyncResource } = require('events');
const fs = require('fs');
const storage = new AsyncLocalStorage();
const other = new AsyncLocalStorage({ defaultValue: 'default' });
const seen = [];
const note = (where) => () => void seen.push(`${where} ${storage.getStore()} ${other.getStore()}`);
const shared = Promise.withResolvers();
async function* generate() { yield note('generator')(); }
async function task() {
  process.nextTick(note('tick'));
  queueMicrotask(note('microtask'));
  setTimeout(note('timeout'));
  setImmediate(note('immediate'));
  fs.stat(__filename, note('fs'));
  shared.promise.then(note('then'));
  Promise.reject().catch(note('catch'));
  await { then: (resolve) => resolve(note('thenable')()) };
  await shared.promise;
  await fs.promises.stat(__filename);
  for await (const item of generate()) note('await')(item);
  other.run('inner', () => storage.exit(() => process.nextTick(note('exited'))));
}
storage.run('A', task);
storage.run('B', task);
task();
setTimeout(() => storage.run('resolver', shared.resolve), 2);
storage.run('bound', () => [AsyncLocalStorage.bind(note('bind')), AsyncLocalStorage.snapshot().bind(null, note('snapshot')), new AsyncResource('R').bind(note('resource'))]).forEach((fn) => fn());
storage.run('made', () => new EventEmitterAsyncResource({ name: 'E' })).on('x', note('emitter')).emit('x');
try { storage.run('thrown', () => { throw 1; }); } catch { note('after throw')(); }
Promise.resolve().then(() => (storage.enterWith('entered'), setImmediate(note('enterWith')))).then(note('not entered'));
process.on('exit', () => console.log(seen.sort().join('\n')));
