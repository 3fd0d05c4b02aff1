// A long prototype chain just works. Nested proxies and bound functions work or throw a RangeError, and never crash.
let leaf = { found: 1 };
const root = leaf;
for (let i = 0; i < 20000; i++) leaf = Object.create(leaf);
leaf.added = 2;
assertEqual([leaf.found, leaf.missing, "found" in leaf, root.isPrototypeOf(leaf), leaf.added], [1, undefined, true, true, 2]);
assertThrows(() => Object.setPrototypeOf(root, leaf), TypeError, "Cyclic");

function givesOrOverflows(action, expected) {
  let result;
  try {
    result = action();
  } catch (error) {
    return assert(error instanceof RangeError);
  }
  assertEqual(result, expected);
}

let proxy = () => 7;
let bound = proxy;
for (let i = 0; i < 50000; i++) {
  proxy = new Proxy(proxy, root);
  bound = Object.defineProperty(bound.bind(), "name", { value: "" });
}
givesOrOverflows(proxy, 7);
givesOrOverflows(bound, 7);
givesOrOverflows(() => proxy.length, 0);
givesOrOverflows(() => Object.keys(proxy), []);
givesOrOverflows(() => 1 instanceof bound, false);

const cyclic = {};
Object.setPrototypeOf(cyclic, new Proxy(cyclic, {}));
assertThrows(() => cyclic.missing, RangeError);
assertThrows(() => (cyclic.missing = 1), RangeError);
