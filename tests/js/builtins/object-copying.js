// Spreading and Object.assign take short cuts with a plain object. Anything less plain must still take every step.
const wide = (count) => Object.fromEntries(Array.from({ length: count }, (_, index) => ["k" + index, [index]]));
const symbol = Symbol();
class Secretive {
  #hidden = 1;
  shown = 2;
  static has = (object) => #hidden in object;
}

for (const copy of [(source) => ({ ...source }), (source) => Object.assign({}, source)]) {
  for (const count of [0, 1, 3, 4, 8, 30, 64, 65, 200]) {
    const result = copy(Object.freeze(wide(count)));
    result["k" + count] = [count];
    result.k0 = [0];
    assertEqual(Object.entries(result), Object.entries(wide(count + 1)));
    assert(Object.values(Object.getOwnPropertyDescriptors(result)).every((it) => it.writable && it.configurable));
  }
  assertEqual(Reflect.ownKeys(copy({ [symbol]: 1, b: 2, 0: 3 })), ["0", "b", symbol]);
  assertEqual(Object.keys(copy(Object.defineProperty({ a: 1 }, "b", { value: 2 }))), ["a"]);
  assertEqual(Object.getOwnPropertyDescriptor(copy({ get a() { return 5; } }), "a").value, 5);
  assertEqual([copy(new Secretive()).shown, Secretive.has(copy(new Secretive()))], [2, false]);
}

// Assigning is setting, so it meets inherited setters and read-only properties; spreading defines.
const withProto = JSON.parse('{"__proto__": {"inherited": true}}');
assertEqual([Object.assign({}, withProto).inherited, { ...withProto }.inherited], [true, undefined]);
assertThrows(() => Object.assign(Object.create(Object.freeze({ a: 1 })), { a: 2 }), TypeError);
assertThrows(() => Object.assign(Object.preventExtensions({}), { a: 2 }), TypeError);
