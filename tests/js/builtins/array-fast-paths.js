// A dense array and a proxy of its twin, which takes every step of the specification, must end up alike.
let seed = 7;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const samples = [0, -0, 1, 0.5 + 0.5, 2.5, NaN, "a", "1", 3n, undefined, null, true, {}];
const item = () => samples[below(samples.length)];
const items = () => Array.from({ length: below(4) }, item);
const position = () => [undefined, Infinity, -Infinity][below(12)] ?? below(25) - 12;
const isNumber = (value) => typeof value === "number";

const argumentsOf = {
  at: () => [position()],
  concat: () => [items(), item(), [, item(), ,]],
  copyWithin: () => [position(), position(), position()],
  fill: () => [item(), position(), position()],
  filter: () => [isNumber],
  findLastIndex: () => [isNumber],
  flatMap: () => [(value) => [value, , value]],
  includes: () => [item(), position()],
  indexOf: () => [item(), position()],
  join: () => [["", ",", "–", "; "][below(4)]],
  lastIndexOf: () => [item(), position()],
  map: () => [isNumber],
  pop: () => [],
  push: items,
  reverse: () => [],
  shift: () => [],
  slice: () => [position(), position()],
  sort: () => [],
  splice: () => [position(), position(), ...items()],
  toReversed: () => [],
  toSorted: () => [],
  toSpliced: () => [position(), position(), ...items()],
  unshift: items,
};
const names = Object.keys(argumentsOf);

for (let round = 0; round < 60; round++) {
  const dense = [];
  const twin = [];
  dense.length = twin.length = below(12);
  for (let i = 0; i < dense.length; i++) if (below(4) > 0) dense[i] = twin[i] = item();
  const proxy = new Proxy(twin, {});
  for (let step = 0; step < 20; step++) {
    const name = names[below(names.length)];
    const list = argumentsOf[name]();
    assertEqual(dense[name](...list), proxy[name](...list), name);
    assertEqual(dense, twin, name);
  }
}

// One number has several representations.
assertEqual([5, 1.5 + 1.5, -0].indexOf(3), 1);
assertEqual([5, 3, -0].indexOf(0), 2);
assertEqual([NaN].indexOf(NaN), -1);
assert([Infinity - Infinity].includes(NaN));

// A cycle joins as nothing, and a throw leaves no trace of the join.
const cyclic = [1];
cyclic.push(cyclic, [2, cyclic]);
assertEqual(cyclic.join("-"), "1--2,");
const failing = [Symbol()];
assertThrows(() => failing.join(), TypeError);
failing[0] = "fine";
assertEqual(failing.join(), "fine");
assertThrows(() => new Array(2 ** 32 - 1).join("x".repeat(2 ** 29)), RangeError);

// Young values that are moved within an old array stay alive.
const queue = Array.from({ length: 3000 }, (_, index) => ({ index }));
for (let i = 0; i < 300; i++) {
  queue.splice(2900, 1, { index: -1 }, { index: -2 });
  queue.copyWithin(10, 2900, 2902);
  queue.shift();
}
assertEqual([queue.length, queue[9].index, queue[10].index], [3000, -1, -2]);
