function keysOf(object, visit = () => {}) {
  const keys = [];
  for (const key in object) keys.push(key), visit(key);
  return keys;
}
assertEqual(keysOf({ b: 1, 2: 1, a: 1, 0: 1, [Symbol()]: 1 }), ["0", "2", "b", "a"]);
assertEqual([keysOf(null), keysOf("ab"), keysOf(new Uint8Array(1))], [[], ["0", "1"], ["0"]]);

const parent = {}, child = Object.assign(Object.create(parent), { own: 1 });
assertEqual(keysOf(child), ["own"]);
parent.inherited = parent.own = parent.hidden = 1;
Object.defineProperty(child, "hidden", { value: 1, enumerable: false });
assertEqual(keysOf(child), ["own", "inherited"]);

const shrinking = { 0: 1, 1: 1, a: 1, b: 1, c: 1 };
assertEqual(keysOf(shrinking, () => { delete shrinking[1]; delete shrinking.b; }), ["0", "a", "c"]);
shrinking.d = 1;
assertEqual(keysOf(shrinking), ["0", "a", "c", "d"]);
delete shrinking.d;
shrinking.e = 1;
assertEqual(keysOf(shrinking), ["0", "a", "c", "e"]);
Object.defineProperty(shrinking, "a", { enumerable: false });
assertEqual(keysOf(shrinking), ["0", "c", "e"]);

assertEqual(keysOf(child, () => delete parent.inherited), ["own"]);
assertEqual(keysOf(Object.setPrototypeOf([1], { length: 1, more: 1 })), ["0", "more"]);
assertEqual(keysOf(Object.create(Object.assign(Object.create({ a: 1, b: 1 }), { b: 1, c: 1 }))), ["b", "c", "a"]);
