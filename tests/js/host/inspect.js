// The expected output is Node's.
console.log(undefined, null, true, -0, 1e21, NaN, 10n, Symbol("s"), Symbol(), "plain");
console.log(["it's", 'say "it\'s"', "`'\"", "tab\tnul\0del\x7f", "\ud800", "é😀", ""]);
console.log({}, [], [[]], { a: 1, "b-c": 2, 3: 4, $d: 5, [Symbol("k")]: 6 });
console.log({ a: { b: { c: { d: 1 }, e: [1], f: {} } } }, [[[[1]]]]);
console.log({ get a() { throw 1; }, set b(_) {}, get c() {}, set c(_) {} });
console.log({ text: "a line that is quite long, to make it wrap\n".repeat(3) });

class Point { x = 1; y = 2; }
class Tagged { get [Symbol.toStringTag]() { return "Label"; } }
class Stack extends Array {}
console.log(new Point(), new Tagged(), Stack.of(1), Object.create(null), { a: { b: { c: new Point() } } });
console.log(Point, Stack, class {}, function named() {}, () => {}, async function a() {}, function* g() {}, Math.max);
console.log(Object.assign(function f() {}, { a: 1 }), Object.assign([1], { extra: true }));
console.log(Object(1), Object("s"), Object(false), Object(1n), Object(Symbol("s")));
console.log(new Date(0), new Date(NaN), /a\/b/gi, (function* () {})(), (function () { return arguments; })(1));

console.log([1, , , 4], new Array(5), Object.assign([], { 4000000000: 1 }));
console.log(Array.from({ length: 105 }, (_, i) => i * i));
console.log(Array.from({ length: 26 }, (_, i) => "abcdefg".slice(0, i % 7)));
console.log(Array.from({ length: 7 }, (_, i) => ({ index: i, name: "a name that takes room " + i })));
console.log(new Uint8Array(3), new Float64Array(8).fill(0.5), new BigInt64Array(1), new Uint8Array([1, 255]).buffer);

console.log(new Map([["a", 1], [{ k: 1 }, new Set([1, "two"])]]), new Map(), new Set(), new WeakMap(), new WeakSet());
const rejected = Promise.reject(3);
rejected.catch(() => {});
console.log(Promise.resolve({ a: 1 }), new Promise(() => {}), rejected);

const cycle = { name: "cycle", list: [] };
cycle.list.push(cycle, cycle.list);
console.log(cycle);

Error.stackTraceLimit = 0;
class ParseError extends Error {}
console.log(new TypeError("bad"), new ParseError("odd"), { nested: new Error("inner") });
console.log(Object.assign(new Error("outer", { cause: "why" }), { code: 7 }));
