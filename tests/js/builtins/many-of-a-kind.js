// Large numbers of keys, patterns and prototypes each take a path of their own.
const table = {};
const count = 20000;
for (let i = 0; i < count; i++) table["key" + i] = i;
for (let i = 0; i < count; i += 3) delete table["key" + i];
const copy = Object.assign({}, table);
for (let i = 0; i < count + 20; i++) assertEqual(copy["key" + i], i % 3 === 0 || i >= count ? undefined : i);

// A pattern is analyzed only after some use, and gives the same before and after, in the cache or not.
for (let round = 0; round < 3; round++) {
  for (let i = 0; i < 400; i++) assertEqual(new RegExp(`(?=n)\\w*${i}$`).exec("-".repeat(i) + "n" + i).index, i);
}

// A site that waits before it caches still sees each change of a prototype.
const read = (object) => object.inherited;
for (let i = 0; i < 200; i++) {
  const prototype = { inherited: i };
  const objects = [Object.create(prototype), Object.setPrototypeOf([], prototype), Object.create(prototype)];
  for (let use = 0; use < i % 25; use++) assertEqual(objects.map(read), [i, i, i]);
  delete prototype.inherited;
  assertEqual([...objects, Object.create(prototype)].map(read), [undefined, undefined, undefined, undefined]);
  assertEqual(objects.map(Array.isArray), [false, true, false]);
}
