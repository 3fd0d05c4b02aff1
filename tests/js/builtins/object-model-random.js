// Random operations on objects, arrays and functions that inherit from each other, checked against a model that keeps
// every property in a Map. The accesses go through shared functions, so that caches see each change.
"use strict";
let seed = 1;
const random = (limit) => (seed = (Math.imul(seed, 1103515245) + 12345) >>> 0, (seed >>> 8) % limit);
const pick = (list) => list[random(list.length)];

const readers = { a: (o) => o.a, b: (o) => o.b, c: (o) => o.c };
const writers = { a: (o, v) => { o.a = v; }, b: (o, v) => { o.b = v; }, c: (o, v) => { o.c = v; } };
const isIndex = (key) => typeof key === "number";

function randomKey() {
  const kind = random(10);
  if (kind < 4) return pick(["a", "b", "c"]);
  if (kind < 7) return "k" + random(90);
  return kind < 9 ? random(12) : pick([2000, 70000, 4294967294]);
}

function lookUp(model, key) {
  for (; model !== null; model = model.parent) if (model.own.has(key)) return model.own.get(key);
}

function set(model, key, value) {
  const found = lookUp(model, key);
  let isAllowed = found === undefined || found.writable;
  if (isAllowed && model.own.has(key)) found.value = value;
  else if ((isAllowed &&= model.extensible)) model.own.set(key, { value, writable: true, enumerable: true, configurable: true });
  let threw = false;
  try {
    if (key in writers) writers[key](model.object, value);
    else model.object[key] = value;
  } catch {
    threw = true;
  }
  assertEqual(threw, !isAllowed, "set " + key);
}

function define(model, key, value) {
  const current = model.own.get(key);
  if (current !== undefined && !current.configurable) return;
  const isAccessor = random(4) === 0;
  const flags = { enumerable: random(2) === 0, configurable: random(8) > 0 };
  const property = { value, writable: !isAccessor && random(3) > 0, ...flags };
  const isAllowed = current !== undefined || model.extensible;
  assertEqual(Reflect.defineProperty(model.object, key, isAccessor ? { get: () => value, ...flags } : property), isAllowed);
  if (isAllowed) model.own.set(key, property);
}

function remove(model, key) {
  const isAllowed = model.own.get(key)?.configurable ?? true;
  assertEqual(Reflect.deleteProperty(model.object, key), isAllowed, "delete " + key);
  if (isAllowed) model.own.delete(key);
}

function reparent(model, parent) {
  let isAllowed = model.extensible;
  for (let link = parent; link !== null; link = link.parent) if (link === model) isAllowed = false;
  if (Reflect.setPrototypeOf(model.object, parent && parent.object)) model.parent = parent;
  assert(model.parent === parent || !isAllowed, "prototype");
}

function freeze(model) {
  Object.freeze(model.object);
  model.extensible = false;
  for (const property of model.own.values()) property.writable = property.configurable = false;
}

function checkKeys(model) {
  const keys = [...model.own.keys()].filter((key) => model.own.get(key).enumerable);
  const ordered = [...keys.filter(isIndex).sort((a, b) => a - b), ...keys.filter((key) => !isIndex(key))];
  assertEqual(Object.keys(model.object), ordered.map(String));
  assertEqual(Object.values({ ...model.object }), ordered.map((key) => model.own.get(key).value));
}

for (let round = 0; round < 24; round++) {
  const models = [{}, {}, {}, [], () => {}].map((object) => {
    return { object: Object.setPrototypeOf(object, null), own: new Map(), parent: null, extensible: true };
  });
  const deletions = pick([0, 5, 25]);
  for (let step = 0; step < 400; step++) {
    const model = pick(models);
    const key = randomKey();
    const action = random(200);
    if (action < 110) set(model, key, step);
    else if (action < 120) define(model, key, step);
    else if (action < 120 + deletions * 2) remove(model, pick([key, ...model.own.keys()]));
    else if (action < 176 && action >= 170) reparent(model, pick([null, ...models]));
    else if (action === 176 && step > 250) freeze(model);
    else if (action > 192) checkKeys(model);
    const reader = pick(models);
    assertEqual(key in readers ? readers[key](reader.object) : reader.object[key], lookUp(reader, key)?.value, "get " + key);
    assertEqual(key in reader.object, lookUp(reader, key) !== undefined, "has " + key);
  }
}
