// Keys are evaluated once, with the class. Static parts run after that, and fields for each instance.
const log = [];
const note = (name) => (log.push(name), name);
class Base { constructor() { note("base"); } describe() { return "base"; } static create() { return new this(); } }
class Derived extends (note("heritage"), Base) {
  [note("field key")] = note("field");
  static [note("static key")] = note("static field");
  static { note("static block"); }
  [note("method key")]() {}
  constructor() { note("before"); (() => eval("super()"))(); note("after"); }
  describe() { return "derived of " + super.describe(); }
}
assertEqual(Derived.create().describe(), "derived of base");
assertEqual(log, ["heritage", "field key", "static key", "method key", "static field", "static block", "before", "base", "field", "after"]);

assertThrows(() => new (class extends Base { constructor() { this.x; } }), ReferenceError, "Must call super");
assertThrows(() => new (class extends Base { constructor() { super(); super(); } }), ReferenceError, "only be called once");
assertThrows(() => new (class extends Base { constructor() { try { return 1; } catch {} } }), TypeError);
assertThrows(() => { class Early extends Early {} }, ReferenceError);
assertThrows(() => { class Fixed { static { Fixed = 1; } } }, TypeError);
assertEqual((class Inner { static read() { return eval("Inner.name"); } }).read(), "Inner");

// The heritage and the keys are strict code, in the middle of a sloppy function.
const frozen = Object.freeze({ key: 1 });
assertThrows(() => class extends (undeclared = Base) {}, ReferenceError);
assertThrows(() => class { [frozen.key = 2]() {} }, TypeError);
assertThrows(() => class { [delete frozen["key"]]; }, TypeError);
assertThrows(function self() { class Inner { [self = 1]; } }, TypeError);
assertEqual((() => { frozen.key = 2; frozen.key = class { [class {}]; }; return delete frozen.key; })(), false);

// Each evaluation of a class has private names of its own.
const make = () => class {
  #count = 0;
  static #made = 0;
  get #doubled() { return this.#count * 2; }
  set #doubled(value) { this.#count = value / 2; }
  #method() { return this.#doubled; }
  static has(object) { return #count in object; }
  static overwrite(object) { object.#method = 1; }
  step() { this.#doubled += 4; [this.#count] = [this.#count + 1]; return eval("this?.#method()") + this.constructor.#made; }
};
const [One, Other] = [make(), make()];
assertEqual([new One().step(), One.has(new One()), One.has(new Other()), Reflect.ownKeys(new One())], [6, true, false, []]);
assertThrows(() => One.prototype.step.call(new Other()), TypeError);
assertThrows(() => One.overwrite(new One()), TypeError, "#method");
assertThrows(() => new Proxy(new One(), {}).step(), TypeError);

// Fields go on whatever the base constructor returns, and are defined rather than assigned.
class Stamp extends (class { constructor(object) { return object; } }) { #mark; plain = 1; static has(o) { return #mark in o; } }
const stamped = new Stamp(Object.create({ set plain(_) { assert(false); } }));
assertEqual([Stamp.has(stamped), stamped.plain], [true, 1]);
assertThrows(() => new Stamp(stamped), TypeError, "#mark twice");

// `super` follows the home object's prototype of the moment, with the caller's `this`.
const home = { __proto__: { get who() { return "old " + this.name; } }, who() { return super.who; }, put() { super.name = "put"; } };
Object.setPrototypeOf(home, { get who() { return "new " + this.name; } });
const receiver = {};
home.put.call(receiver);
assertEqual(home.who.call(receiver), "new put");

const symbol = Symbol("tag");
const named = { [symbol]: class {}, get 1() {}, own: class { static name = "mine"; } };
assertEqual([named[symbol].name, Object.getOwnPropertyDescriptor(named, 1).get.name, named.own.name], ["[tag]", "get 1", "mine"]);
assertEqual(String((class { static /* a */ async * m ( ) { } }).m), "async * m ( ) { }");
