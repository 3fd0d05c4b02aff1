// However a callee is reached, it gets its receiver and its arguments, also in a frame that an exit has rebuilt.
// flags: --jit=function --eager
// expect: units.optimized >= 5
// expect: rebuilt_frames >= 5
"use strict";
function add(a, b) { return this.base + a + b; }
function addArguments() { return arguments[0] + arguments[1] + arguments.length; }
function addRest(first, ...rest) { return first + rest[0] + rest.length; }
function forward() { return add.apply(this, arguments); }
class Base {
  constructor(value) { this.value = value + 1; this.made = new.target; }
  get next() { return this.value + 1; }
  set next(value) { this.value = value + 2; }
}
class Derived extends Base {
  constructor(value) { super(value); }
}
const receiver = { base: 1 }, bound = add.bind(receiver, 2);

// Each adds 3 to a number. Joining a string shows the order of the additions.
function check(route, ofText) {
  for (let i = 0; i < 500; i++) assertEqual(route(i), i + 3, route);
  assertEqual([route(0.5), route(2 ** 31 - 1), route("x"), route(1)], [3.5, 2 ** 31 + 2, ofText, 4], route);
}
check((n) => new Base(n).next + 1, "x111");
check((n) => { const made = new Derived(0); made.next = n; return made.made === Derived && made.next; }, "x21");
check((n) => add.call(receiver, n, 2), "1x2");
check((n) => add.apply(receiver, [2, n]), "3x");
check((n) => Reflect.apply(add, receiver, [n, 2]), "1x2");
check((n) => addArguments(...[n, 1]), "x12");
check((n) => bound(n), "3x");
check((n) => addArguments(n, 0, 0), "x03");
check((n) => addRest(n, 1, 0), "x12");
check((n) => forward.call(receiver, n, 2), "1x2");
