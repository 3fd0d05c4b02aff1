// Every value against every other, each made afresh, in each kind of comparison.
'use strict';
const assert = require('assert');
const symbol = Symbol('s');
class Point { x = 1; }
const ring = (value) => { const node = { value }; node.next = { node }; return node; };
const makers = [
  () => 0, () => -0, () => '0', () => NaN, () => null, () => undefined, () => 0n, () => ({}), () => Object.create(null), () => ({ x: 1 }), () => ({ x: '1' }), () => new Point(),
  () => ({ x: 1, y: 2 }), () => ({ y: 2, x: 1 }), () => ({ get x() { return 1; } }), () => ({ x: undefined }), () => ({ [symbol]: 1 }), () => ({ 0: 1 }), () => Object.defineProperty({}, 'x', { value: 1 }), () => new Proxy({ x: 1 }, {}),
  () => [], () => [1], () => [1, 2], () => [2, 1], () => [1, 3, 2], () => [, 1], () => Object.assign([1], { x: 1 }), () => Object.freeze([1]), () => new Proxy([1], {}), () => Object.assign([], { 5e6: 1 }), () => (function () { return arguments; })(1),
  () => new Date(0), () => new Date(1), () => new Date(NaN), () => /a/, () => /a/g, () => Object.assign(/a/g, { lastIndex: 1 }), () => Object(1), () => Object(2), () => Object('a'),
  () => new Error('a'), () => new Error('b'), () => new TypeError('a'), () => new Error('a', { cause: 1 }), () => Object.assign(new Error('a'), { code: 1 }),
  () => new Set([1, 2]), () => new Set([2, 1]), () => new Set([1]), () => new Set(['1']), () => new Set([{ a: 1 }, { a: 2 }, { a: 3 }]), () => new Set([{ a: 2 }, { a: 3 }, { a: 1 }]), () => new Set([{ a: 1 }, { a: 1 }, { a: 3 }]),
  () => new Map([[1, {}]]), () => new Map([['1', {}]]), () => new Map([[1, { a: 1 }]]), () => new Map([[{}, 1], [{}, 2]]), () => new Map([[{}, 2], [{}, 1]]), () => new Map([[{}, 2]]),
  () => new Uint8Array([1, 2]), () => new Uint8Array([2]), () => new Int8Array([1, 2]), () => Buffer.from([1, 2]), () => new Float64Array([0]), () => new Float64Array([-0]), () => new ArrayBuffer(1), () => new ArrayBuffer(2), () => new DataView(new ArrayBuffer(1)),
  () => new WeakSet(), () => Promise.resolve(), () => () => {}, () => new URL('a:b'), () => new URL('a:c'), () => ring(1), () => ring(2),
];
for (const name of ['deepEqual', 'deepStrictEqual', 'partialDeepStrictEqual']) {
  const quick = new Error('differs');
  const passes = (actual, expected) => { try { return assert[name](actual, expected, quick) === undefined; } catch { return false; } };
  // Node 26 finds almost any object within a DataView.
  const rows = makers.filter((make) => !(name.startsWith('partial') && make() instanceof DataView));
  for (const make of rows) console.log(name, `${make}`.slice(6), '~', makers.flatMap((other, index) => (passes(make(), other()) ? index : [])).join());
}
