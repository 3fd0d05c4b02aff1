// flags: --test262
// The stack is scanned conservatively, so a few of many dead targets may linger.
const COUNT = 300;
const alive = (references) => references.filter((reference) => reference.deref() !== undefined).length;

function chain(maps) {
  const head = {};
  const links = [];
  for (let key = head, index = 0; index < COUNT; index++) {
    const next = {};
    maps[index % maps.length].set(key, { next, index });
    links.push(new WeakRef((key = next)));
  }
  return { head, links };
}

function walk(maps, key) {
  let length = 0;
  for (let entry; (entry = maps[length % maps.length].get(key)); key = entry.next) assertEqual(entry.index, length++);
  return length;
}

const maps = [new WeakMap(), new WeakMap()];
const kept = chain(maps);
const selfReferring = Array.from({ length: COUNT }, () => {
  const key = {};
  maps[0].set(key, { key });
  return new WeakRef(key);
});
$262.gc();
assertEqual(alive(selfReferring), COUNT, "kept until the jobs end");

const finalized = new Set();
const token = {};
const registry = new FinalizationRegistry((held) => {
  assert(typeof held === "number" && !finalized.has(held));
  if (finalized.add(held).size !== COUNT / 2) return;
  $262.gc();
  assert(alive(selfReferring) < COUNT / 10, "a value does not keep its own key");
  assertEqual(alive(kept.links), COUNT);
  assertEqual(walk(maps, kept.head), COUNT);
  print("finalized");
});
for (let index = 0; index < COUNT; index++) {
  registry.register({}, index);
  registry.register({}, "unregistered", token);
}
registry.register(kept, "alive");
$262.gc();
assertEqual([registry.unregister(token), registry.unregister(token)], [true, false]);
