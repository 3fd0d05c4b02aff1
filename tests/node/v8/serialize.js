'use strict';
const { deserialize, serialize } = require('v8');
const ring = { 1: 'one', ['__proto__']: 2 };
ring.self = ring;
const error = Object.assign(new TypeError('m', { cause: 1 }), { stack: 'TypeError: m' });
const values = [undefined, null, true, -1, 2 ** 31, -0, 0n, -(2n ** 70n), 'é', ['€', '€'.repeat(70).length], ring, [ring, ring], Object.assign([1], { x: 2 }), [1, , 3], new Map([[[1], new Set([2])]]), new Date(5), /a/dgsv, [Object(false), Object(1), Object(1n), Object('s')], new Uint8Array([1]).buffer, [new Uint16Array([1, 2]).subarray(1), Buffer.from('b')], error];
for (const value of values) console.log(serialize(value).toString('hex'), deserialize(serialize(value)));
for (const action of [() => serialize(Symbol('s')), () => serialize([new WeakMap()]), () => deserialize(Buffer.from('nonsense')), () => deserialize(serialize(ring).subarray(0, 9))]) {
  try { action(); } catch ({ message }) { console.log(message); }
}
const { used_heap_size: used, heap_size_limit: limit } = require('v8').getHeapStatistics();
console.log(used > 0 && used < limit);
