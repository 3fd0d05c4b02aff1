"use strict";

// A function's own keys come first, however it is first touched.
const touches = [(f) => (f.extra = 1), (f) => Object.create(f), Object.freeze, (f) => Object.setPrototypeOf(f, null)];
for (const touch of touches) {
  function named(a, b) {}
  touch(named);
  assertEqual(Reflect.ownKeys(named).slice(0, 3), ["length", "name", "prototype"]);
  assertEqual([named.length, named.name, named.prototype.constructor === named], [2, "named", true]);
}

function list(...values) {
  return [this, ...values];
}
const many = Array.from({ length: 40 }, (_, i) => i);
assertEqual(list.call(), [undefined]);
assertEqual(list.call.call(list, 1, 2), [1, 2]);
assertEqual(list.apply(1, [2, , 3]), [1, 2, undefined, 3]);
assertEqual(list.apply(1, { length: 2, 0: "a" }), [1, "a", undefined]);
assertEqual(list.bind(1, ...many)(...many), [1, ...many, ...many]);
assertEqual((function () { arguments.length = 1; return list.apply(0, arguments); })(1, 2), [0, 1]);
assertThrows(() => list.apply(0, { length: 2 ** 32 }), RangeError);

function Point(x, y) {
  this.sum = x + y;
}
const Shifted = Point.bind(null, 10);
assertEqual([new Shifted(1).sum, new Shifted(1) instanceof Point, Shifted.name, Shifted.length], [11, true, "bound Point", 1]);

// `new` follows a change of `prototype`.
for (const prototype of [{}, [], null]) {
  Point.prototype = prototype;
  assertEqual(Object.getPrototypeOf(new Point()) === (prototype ?? Object.prototype), true);
}

assertEqual(String((é) => /* ü */ é), "(é) => /* ü */ é");
assertEqual([String(Math.abs), String(Shifted)], ["function abs() { [native code] }", "function () { [native code] }"]);
assertThrows(() => list.caller, TypeError);
