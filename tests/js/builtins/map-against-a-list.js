// A Map and its open iterators agree with the specification's list, through growth, shrinking and clearing.
let seed = 1;
const random = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
const objects = Array.from({ length: 60 }, () => ({}));
const makers = [(n) => n, (n) => n + 0.5, (n) => "a rather long key, number " + n, (n) => BigInt(n) << 70n, (n) => objects[n]];

const map = new Map();
const list = [];
const cursors = [];
for (let step = 0; step < 6000; step++) {
  const key = makers[random(makers.length)](random(60));
  const entry = list.find((each) => each.live && each.key === key);
  assertEqual(map.get(key), entry?.value);
  const isFilling = step % 2000 < 700;
  if (step === 4500) {
    map.clear();
    for (const each of list) each.live = false;
  } else if (isFilling || random(50) === 0) {
    map.set(key, step);
    if (entry) entry.value = step;
    else list.push({ key, value: step, live: true });
  } else {
    assertEqual(map.delete(key), entry !== undefined);
    if (entry) entry.live = false;
  }

  // The later cursors rest while the table is rebuilt several times.
  const which = random(1 + random(1 + random(12)));
  const cursor = (cursors[which] ??= { iterator: map.entries(), at: 0 });
  while (cursor.at < list.length && !list[cursor.at].live) cursor.at++;
  const expected = list[cursor.at++];
  assertEqual(cursor.iterator.next().value, expected && [expected.key, expected.value]);
  if (!expected) cursors[which] = undefined;
}
assertEqual([...map.keys()], list.filter((each) => each.live).map((each) => each.key));

const numbers = new Set([-0, 0, NaN, 0 / 0, 1.5 + 0.5, 2, new Float64Array([2])[0], "2", 2n]);
assertEqual([...numbers], [0, NaN, 2, "2", 2n]);
assert(new Set(["é", 1, 2, 3, 4, 5, 6, 7, 8, 9]).has("é€".slice(0, 1)), "either width");
