// The quick paths notice each way in which a script can make them wrong, however often they ran before.
function warmUp() {
  for (let i = 0; i < 50; i++) [...Array.from([1, , 3].slice().concat([4]).map(String))];
}

function whileDefined(object, key, descriptor, check) {
  warmUp();
  const original = Object.getOwnPropertyDescriptor(object, key);
  Object.defineProperty(object, key, { configurable: true, ...descriptor });
  try {
    check();
  } finally {
    if (original) Object.defineProperty(object, key, original);
    else delete object[key];
  }
}

class Other extends Array {}
whileDefined(Array, Symbol.species, { get: () => Other }, () => assert([1].slice() instanceof Other));
whileDefined(Array.prototype, "constructor", { value: Other }, () => assert([1].map(String) instanceof Other));
assertEqual([1].slice().constructor, Array);
assert(Object.assign([1], { constructor: Other }).filter(Boolean) instanceof Other);

whileDefined(Object.prototype, Symbol.isConcatSpreadable, { value: false }, () => {
  assertEqual([1].concat([2]), [[1], [2]]);
});

function* nine() {
  yield 9;
}
whileDefined(Array.prototype, Symbol.iterator, { value: nine }, () => {
  assertEqual(Array.from([1, 2]), [9]);
  assertEqual(new Uint8Array([1, 2]).join(), "9");
});

const iteratorPrototype = Object.getPrototypeOf([].values());
whileDefined(iteratorPrototype, "next", { value: () => ({ done: true }) }, () => assertEqual([...[1, 2]], []));

let closed = 0;
whileDefined(Iterator.prototype, "return", { value: () => (closed++, {}) }, () => {
  for (const value of [1, 2]) if (value === 1) break;
});
assertEqual(closed, 1);

whileDefined(Array.prototype, 1, { value: "inherited", writable: true }, () => {
  assertEqual(Object.hasOwn([0, , 2].slice(), 1), true);
  assertEqual([...[0, , 2]].join(), "0,inherited,2");
  const shifted = [0, , 2];
  shifted.shift();
  assertEqual(shifted.join(), "inherited,2");
});

// A callback or a conversion that changes the array under a method.
const shrinking = [1, 2, 3, 4];
assertEqual(shrinking.slice({ valueOf: () => ((shrinking.length = 2), 1) }).length, 3);
const growing = [1, 2];
growing.splice({ valueOf: () => (growing.push(3, 4), 0) }, 1);
assertEqual(growing, [2]);
assertThrows(() => Object.freeze([1]).push(2), TypeError);
assertThrows(() => Object.defineProperty([1], "length", { writable: false }).pop(), TypeError);
