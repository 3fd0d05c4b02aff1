'use strict';
const { inspect } = require('util');
const show = (value, options) => console.log(inspect(value, options));
const stacked = (error, frames = ['f (a.js:1:1)']) => {
  error.stack = [`${error.name}: ${error.message}`, ...frames].join('\n    at ');
  return error;
};
const bare = (object) => Object.setPrototypeOf(object, null);
const nested = { a: { b: { c: { d: { e: 1 } } } }, list: [[[[1]]]] };
for (const depth of [-1, 0, 1, null, Infinity]) show(nested, { depth });
for (const compact of [true, false, 1]) show({ nested, text: 'x'.repeat(70), map: new Map([[{ k: 1 }, [2]]]) }, { compact, depth: 9 });
show([{ a: 'y'.repeat(50), b: 'z\n'.repeat(50) }, Object.assign(function f() {}, nested)], { compact: true });
show({ a: 1, b: [1, 2] }, { breakLength: 5 });
show(Array.from({ length: 30 }, (_, i) => i * i), { breakLength: Infinity });
show(Array.from({ length: 30 }, (_, i) => i * i), { compact: 1 });
show(Array.from({ length: 120 }, (_, i) => i), { colors: true });
show(Object.assign(Array.from({ length: 8 }, (_, i) => i), { extra: 1 }));
show(Array.from({ length: 9 }, (_, i) => '漢'.repeat(i % 3) + '😀'));
for (const maxArrayLength of [0, 1, null]) show([[1, , , 2], new Set([1, 2]), new Uint8Array(2), new Map([[1, 2], [3, 4]])].slice(0, 4).map((v) => inspect(v, { maxArrayLength })));
show(['abcdef'], { maxStringLength: 2 });
show({ b: 1, a: new Set([2, 1]), c: Object.assign([2, 1], { z: 1, y: 2 }) }, { sorted: true });
show({ a: 1, b: 2 }, { sorted: (x, y) => (x < y ? 1 : -1) });
show([1234567.1234567, -1000, 12, 123456789n, 1e21, 0.5, -0.12345, NaN], { numericSeparator: true });
const accessors = { get a() { return 1; }, get b() { return { x: 1 }; }, set b(v) {}, set c(v) {} };
for (const getters of [false, true, 'get', 'set']) show(accessors, { getters });
show({ get a() { throw stacked(new Error('no')); } }, { getters: true });
show([1, 1n, 's', Symbol('y'), null, undefined, true, new Date(0), function f() {}, class A {}, { 'a-b': 1, k: 2, [Symbol('s')]: 3 }, new Number(1), accessors, [, 1], Promise.resolve(1), new Promise(() => {}), new WeakSet()], { colors: true });
show(new Proxy({ a: 1 }, {}), { showProxy: true });
show(new Proxy({ a: 1 }, { get() { throw 1; }, ownKeys() { throw 2; } }));
show([new Proxy(new Proxy([1], {}), {}), new Proxy(function f() {}, {})]);
const revocable = Proxy.revocable({}, {});
revocable.revoke();
show(revocable.proxy), show(revocable.proxy, { showProxy: true });
class Point { x = 1; get length() { return 2; } method() {} }
Point.prototype.shared = 5;
for (const value of [[1], new Point(), new Uint8Array(1), new Set([1]), new String('ab'), /a/g, (a) => a, Object.defineProperty({}, Symbol('h'), { value: 1 })]) show(value, { showHidden: true });
const held = { key: 1 };
show([new WeakSet([held]), new WeakMap([[held, 2]]), new WeakRef(held)], { showHidden: true }), show(new WeakRef(held));
const map = new Map([[1, 2], [3, 4]]);
const begun = map.entries();
begun.next();
show([map.keys(), map.values(), begun, new Set([1]).values(), new Set([1]).entries(), new Set().values(), [].values(), (function* g() {})()]);
show([new DataView(new ArrayBuffer(2)), new SharedArrayBuffer(1), new ArrayBuffer(0), new ArrayBuffer(1, { maxByteLength: 2 })]);
for (const value of [[1], new Map([[1, 2]]), new Set(), /a/, new Date(0), new Number(1), new Uint8Array(1), function f() {}, class A {}, new Point(), stacked(new TypeError('t')), Promise.resolve(1), new WeakSet()].filter((v) => !(v instanceof Point))) show(bare(value));
show([Object.create(Object.create(null)), Object.create({ constructor: 1 }), Point.prototype, Object.prototype, Array.prototype, Map.prototype, Object.create(Map.prototype), Object.create(Function.prototype), Math, JSON]);
for (const Base of [Array, Map, RegExp, Date, Number, Function, Promise, Uint8Array, ArrayBuffer]) {
  class Sub extends Base {}
  show(Base === Promise ? Sub.resolve(1) : Base === Date ? new Sub(0) : new Sub());
}
class Tagged { get [Symbol.toStringTag]() { return 'Tag'; } }
class MapLike { get [Symbol.toStringTag]() { return 'Map'; } }
show([new Tagged(), new MapLike(), { [Symbol.toStringTag]: 'own' }, { constructor: Point }, async function a() {}, function* g() {}, async function* () {}, class extends Point { static s = 1; }]);
show({ a: { b: { c: new Point(), d: bare({ a: 1 }), e: Object.assign(/r/, { a: 1 }), f: stacked(new Error('deep')), g: Object.assign(stacked(new Error('x')), { a: 1 }), h: Object.assign(() => {}, { a: 1 }) } } });
const ring = { list: [] };
ring.list.push(ring, ring.list);
show(ring), show(ring, { compact: true }), show(ring, { colors: true });
show(['\ud800', 'a\'b', 'a\'"b', 'a\'"`b', '\x00\x7f\x9f\v', Symbol('a\nb'), { $a: 1, 1: 2, 'é': 3, ['__proto__']: 4, [Symbol('a\nb')]: 5 }]);

class ParseError extends Error {}
class Failure extends TypeError {}
const frames = ['a (/app/a.js:1:1)', 'b (/app/node_modules/@s/lib/b.js:2:2)', 'c (node:fs:3:3)', 'd (/app/d.js:4:4)', 'e (/app/e.js:5:5)'];
for (const error of [new ParseError('p'), new Failure('f'), Object.assign(new Error('m'), { name: 'Custom', code: 1 }), new Error('two\nlines'), new Error('c', { cause: 1 }), new AggregateError([stacked(new Error('in'))], 'all')]) show(stacked(error)), show([error]);
show(stacked(new Error('outer', { cause: stacked(new Error('inner'), ['z (/z.js:1:1)', ...frames]) }), ['y (/y.js:1:1)', ...frames]));
show(stacked(new Error('colors'), frames), { colors: true });
show([stacked(new Error('no frames'), []), Object.assign(new Error('empty'), { stack: '' }), Object.create(Error.prototype)]);
show(Object.assign(stacked(new Error('old')), { message: 'new', name: 'Other' }));

show({ a: 1, error: stacked(new Error('packed')) }, { compact: true, breakLength: Infinity });
const custom = (result) => ({ a: 1, [inspect.custom]: result });
show([custom(() => 'two\nlines'), custom(() => ({ b: 2 })), custom(() => 5), custom((depth, options, again) => `${depth} ${options.depth} ${options.mine} ${again === inspect} ${options.stylize('s', 'string')}`)], { mine: 7 });
show(custom(function self() { return this; })), show(custom(() => 'x'), { customInspect: false });
show(custom((depth, options) => Object.keys(options).sort().join() + depth + options.stylize('s', 'number')), { colors: true, depth: null });
show([1, 'a'], { stylize: (text, style) => `<${style}>${text}` });
console.log(inspect([[[1]]], true, 0, true));
inspect.defaultOptions.depth = 0;
console.log(nested);
inspect.defaultOptions = { depth: 2 };
inspect.styles.number = 'red';
show(1, { colors: true });
show([/a/, /^(a|[b-c\d]+)\.(?<n>x{1,2})?(?=y)\k<n>\p{L}$/giu], { colors: true });
