// A cached answer must be dropped whenever what it rests on changes.
const repeat = f => { let last; for (let i = 0; i < 100; i++) last = f(i); return last; };

{
  class A { m() { return "A"; } }
  class B extends A {}
  const b = new B(), call = () => b.m();
  assertEqual(repeat(call), "A");
  B.prototype.m = () => "B";
  assertEqual(repeat(call), "B");
  b.m = () => "own";
  assertEqual(repeat(call), "own");
  delete b.m;
  delete B.prototype.m;
  assertEqual(repeat(call), "A");
  Object.setPrototypeOf(B.prototype, { m: () => "other" });
  assertEqual(call(), "other");
}
{
  const parent = {}, child = Object.create(parent), read = () => child.late;
  assertEqual(repeat(read), undefined);
  parent.late = 1;
  assertEqual(read(), 1);
}
{
  function Point() { this.x = 1; }
  repeat(() => new Point());
  let stored;
  Object.defineProperty(Point.prototype, "x", { set(value) { stored = value; } });
  assertEqual([Object.keys(new Point()), stored], [[], 1]);
  Point.prototype = { tag: "replaced" };
  assertEqual(new Point().tag, "replaced");
}
{
  const objects = Array.from({ length: 600 }, (_, i) => ({ ["pad" + i]: 0, value: i }));
  for (let round = 1; round <= 3; round++) {
    for (const object of objects) object.value++;
    assert(objects.every((object, i) => object.value === i + round && object["val" + "ue"] === i + round));
  }
}
{
  const read = value => value.extra;
  repeat(() => read("text"));
  String.prototype.extra = "string";
  Number.prototype.extra = "number";
  Object.defineProperty(Symbol.prototype, "extra", { get() { "use strict"; return typeof this; } });
  assertEqual(["", 1, "", Symbol(), "", 1n, true].map(read),
              ["string", "number", "string", "symbol", "string", undefined, undefined]);
}
{
  const write = object => { "use strict"; object.x = 2; };
  repeat(() => write({ x: 1 }));
  assertThrows(() => write(Object.freeze({ x: 1 })), TypeError);
}
{
  const holey = [0, , 2], read = () => holey[1];
  assertEqual(repeat(read), undefined);
  let stored;
  Object.defineProperty(Array.prototype, 1, { get: () => "inherited", set(value) { stored = value; }, configurable: true });
  holey[1] = 5;
  const seen = read();
  delete Array.prototype[1];
  assertEqual([seen, stored, 1 in holey], ["inherited", 5, false]);
}

// The quick ways to the global object's properties and to an array's length keep their attributes.
Object.defineProperty(globalThis, "fixedGlobal", { value: 1, configurable: true });
globalThis.plainGlobal = 0;
for (let round = 0; round < 10; round++) {
  Reflect.apply(Function("this.fixedGlobal = 2; this.plainGlobal++"), globalThis, []);
  const frozen = Object.freeze([1, 2]), plain = [1, 2];
  for (const array of [plain, frozen]) Function("array", "array.length = 1")(array);
  assertEqual([plain, frozen], [[1], [1, 2]]);
}
assertEqual([fixedGlobal, plainGlobal], [1, 10]);
