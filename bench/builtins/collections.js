// Filling, searching, iterating and emptying maps and sets of 2,000 * SCALE entries.
const count = 2000 * SCALE;

const squares = new Map();
for (let i = 0; i < count; i++) squares.set(i * 7, i % 1000);
let hits = 0;
for (let i = 0; i < count; i++) hits += squares.get(i) ?? 0;

const tally = new Map();
for (let i = 0; i < count; i++) {
  const word = "word" + (i % (count / 4));
  tally.set(word, (tally.get(word) ?? 0) + 1);
}

const objects = Array.from({ length: count / 4 }, (_, id) => ({ id }));
const seen = new Set(objects);
const notes = new WeakMap();
seen.forEach((object) => notes.set(object, object.id % 10));
let noted = 0;
for (const object of objects) if (seen.has(object)) noted += notes.get(object);

for (const [key, value] of squares) if (value % 2 === 1) squares.delete(key);

// A cache that evicts its oldest entry: finding it must not walk over the deleted ones.
const recent = new Map();
for (let i = 0; i < count; i++) {
  recent.set(i, i);
  if (recent.size > count / 100) recent.delete(recent.keys().next().value);
}

console.log([hits, tally.size, noted, squares.size, recent.size, new Set(squares.values()).size].join(" "));
