// The cases of library.js that make no system call.
'use strict';

const assert = require('assert');
const EventEmitter = require('events');
const { AsyncLocalStorage } = require('async_hooks');
const readline = require('readline');
const { PassThrough, Readable, Writable } = require('stream');
const { pipeline } = require('stream/promises');
const { fileURLToPath, pathToFileURL } = require('url');
const util = require('util');
const v8 = require('v8');
const vm = require('vm');

const cases = (module.exports = {});
const recordsOf = (length) => Array.from({ length }, (_, id) => ({ id, name: `item ${id}`, tags: ['a', 'b'], size: { width: id / 2 } }));
for (const count of [1, 10_000]) {
  const [records, twins] = [recordsOf(count), recordsOf(count)];
  const sets = [new Set(records), new Set(twins)];
  const serialized = v8.serialize(records);
  const lines = Buffer.from('a line of ordinary length, more or less\n'.repeat(count));
  const chunk = Buffer.alloc(1024);
  const source = (left = count) => new Readable({ read() { this.push(left-- > 0 ? chunk : null); } });
  const sink = (objectMode) => new Writable({ objectMode, write: (data, encoding, done) => done() });
  const query = records.map(({ id }) => `k${id}=v+%20`).join('&');
  const url = `https://example.com/${'path/'.repeat(count)}file.js?q=1#h`;
  Object.assign(cases, {
    [`inspect, ${count} records`]: () => util.inspect(records, { depth: null, maxArrayLength: null }),
    [`deepStrictEqual, ${count} records`]: () => assert.deepStrictEqual(records, twins),
    [`deepStrictEqual, a Set of ${count}`]: () => assert.deepStrictEqual(...sets),
    [`structuredClone, ${count} records`]: () => structuredClone(records),
    [`v8.serialize, ${count} records`]: () => v8.serialize(records),
    [`v8.deserialize, ${count} records`]: () => v8.deserialize(serialized),
    [`new URL, ${count} segments`]: () => new URL(url),
    [`new URLSearchParams, ${count} pairs`]: () => new URLSearchParams(query),
    [`await pipe, ${count} KB`]: () => new Promise((done) => source().pipe(new PassThrough()).pipe(sink()).on('finish', done)),
    [`await pipeline, ${count} records`]: () => pipeline(Readable.from(records), sink(true)),
    [`await iterating, ${count} records`]: () => Array.fromAsync(Readable.from(records)),
    [`await readline, ${count} lines`]: () => Array.fromAsync(readline.createInterface(new PassThrough().end(lines))),
  });
}

const listener = (value) => value;
const one = new EventEmitter().on('x', listener);
const three = new EventEmitter().on('x', listener).on('x', listener).on('x', listener);
const storage = new AsyncLocalStorage();
const context = vm.createContext({ step: 1 });
const script = new vm.Script('for (var i = 0, sum = 0; i < 100; i++) sum += Math.abs(step)');
Object.assign(cases, {
  'emit, 1 listener': () => one.emit('x', 1),
  'emit, 3 listeners': () => three.emit('x', 1, 2),
  'once and emit': () => one.once('y', listener).emit('y'),
  'new EventEmitter': () => new EventEmitter(),
  'format': () => util.format('%s: %d of %d', 'progress', 3, 10),
  'inspect, a string': () => util.inspect('some text'),
  'strictEqual': () => assert.strictEqual(1, 1),
  'new URL, relative': () => new URL('../b.js', 'file:///home/user/project/src/a.js').href,
  'fileURLToPath': () => fileURLToPath('file:///home/user/project/src/a.js'),
  'pathToFileURL': () => pathToFileURL('/home/user/project/src/a.js').href,
  'performance.now': () => performance.now(),
  'vm.createContext': () => vm.createContext(),
  'vm, a loop over globals': () => script.runInContext(context),
  'await AsyncLocalStorage.run': () => storage.run(1, async () => (await null, storage.getStore())),
});
