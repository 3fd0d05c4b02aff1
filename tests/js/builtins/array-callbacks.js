// The methods that call back are written in JavaScript, and nothing may give that away.
const TypedArray = Object.getPrototypeOf(Int8Array);
const names = ["every", "filter", "find", "findIndex", "findLast", "findLastIndex", "forEach", "map", "reduce",
               "reduceRight", "some", "sort", "toSorted"];
const framesOf = (action) => assertThrows(action).stack.split("\n").slice(1).map((line) => line.trim());

for (const [owner, list] of [[Array, [...names, "flatMap"]], [TypedArray, names]]) {
  for (const name of list) {
    const method = owner.prototype[name];
    assertEqual(String(method), `function ${name}() { [native code] }`);
    assertEqual([method.name, method.length, Reflect.ownKeys(method)], [name, 1, ["length", "name"]]);
    assertThrows(() => new method(() => {}), TypeError, "is not a constructor");
    assertThrows(() => method.caller, TypeError);
    assertThrows(() => method.call(null, () => {}), TypeError, `Method ${name} called on incompatible receiver null`);

    const items = owner === Array ? [2, 1] : Int8Array.of(2, 1);
    const shown = `at ${owner.name}.${name} (<anonymous>)`;
    const frames = framesOf(() => items[name](function callback() { throw new Error(); }));
    assert(frames[0].startsWith("at callback (") && frames[2].includes("array-callbacks.js"), frames.join());
    assertEqual(frames[1], shown);
    assertEqual(framesOf(() => items[name](5))[0], shown);
  }
}
assertThrows(() => [].map(5), TypeError, "5 is not a function");
assertThrows(() => [, ,].reduceRight(() => {}), TypeError, "Reduce of empty array with no initial value");
assertThrows(() => [2, 1].sort(() => 1n), TypeError);

// What the methods are made of does not count against the limit of a trace, and a method has no place.
Error.stackTraceLimit = 3;
Error.prepareStackTrace = (error, sites) => sites;
const sites = assertThrows(() => [2, 1].sort(() => { throw new Error(); })).stack;
assertEqual(sites.length, 3);
assertEqual([sites[1].getTypeName(), sites[1].getFunctionName(), sites[1].getFileName(), sites[1].getLineNumber()],
            ["Array", "sort", null, null]);
Error.prepareStackTrace = undefined;

// Hot, and then with everything changed that compiled code might have assumed.
const double = (x) => x * 2, isEven = (x) => x % 2 === 0, list = (total, x) => total + "," + x;
const run = (items) => [items.map(double), items.filter(isEven), items.reduce(list), items.reduce(list, undefined)];
for (let round = 0; round < 600; round++) assertEqual(run([1, 2, 3]), [[2, 4, 6], [2], "1,2,3", "undefined,1,2,3"]);
assertEqual(run([, 2, , 3]), [[, 4, , 6], [2], "2,3", "undefined,2,3"]);

const log = [];
const spy = new Proxy([1, , 3], {
  has: (target, key) => (log.push("has " + key), key in target),
  get: (target, key) => (log.push("get " + String(key)), target[key]),
});
Array.prototype.forEach.call(spy, double);
assertEqual(log, ["get length", "has 0", "get 0", "has 1", "has 2", "get 2"]);

const receivers = new Set();
Array.prototype.forEach.call("ab", (letter, index, object) => receivers.add(object));
assertEqual([...receivers].map((object) => typeof object), ["object"]);
assertEqual(Array.prototype.findLastIndex.call({ length: Infinity }, () => true), 2 ** 53 - 2);

const { call } = Function.prototype;
Function.prototype.call = null;
Object.defineProperty(Array.prototype, 0, { set() { throw new Error("stored"); }, configurable: true });
const results = run([1, 2, 3]);
const sorted = Array.from({ length: 100 }, (_, index) => (index * 37) % 100).sort((a, b) => a - b);
delete Array.prototype[0];
Function.prototype.call = call;
assertEqual(results, [[2, 4, 6], [2], "1,2,3", "undefined,1,2,3"]);
assert(sorted.every((item, index) => item === index));
