// A variable is uninitialized until its declaration has run, wherever it lives and whoever reads it.
assertThrows(() => { early; let early; }, ReferenceError, "Cannot access 'early' before initialization");
assertThrows(() => { early = 1; const early = 2; }, ReferenceError);
assertThrows(() => { typeof early; class early {} }, ReferenceError);
assertThrows(() => { read(); let early; function read() { return early; } }, ReferenceError);
assertThrows(() => { let self = (() => self)(); }, ReferenceError);
assertThrows(() => { for (const item of [item]); }, ReferenceError);
assertThrows(() => { switch (1) { case 0: let skipped; case 1: skipped; } }, ReferenceError);
assertThrows(() => { for (const turn of [0, 1]) { if (turn) again; let again; } }, ReferenceError);
assertThrows(() => ((a = b, b) => {})(), ReferenceError);
assertThrows(() => { const fixed = 1; fixed++; }, TypeError, "Assignment to constant variable");

// A `var` is undefined on every path that misses its initializer.
function skipped(flag) { if (flag) var a = 1; try { var b = null.x; } catch {} out: { break out; var c = 3; } return [a, b, c]; }
assertEqual([skipped(true), skipped(false)], [[1, undefined, undefined], [undefined, undefined, undefined]]);

// Each iteration has its own `let`, and the initializer has another.
const readers = [];
for (let i = 0, first = () => i; i < 3; i++) readers.push(first, () => i);
assertEqual(readers.map((read) => read()), [0, 0, 0, 1, 0, 2]);

// Expressions in parameters cannot see the body's variables.
function apart(a, read = () => a) { var a; const before = a; a = "body"; return [before, a, read()]; }
assertEqual(apart("given"), ["given", "body", "given"]);

// A function expression's own name is a constant that sloppy code fails to assign silently.
assertEqual((function self() { self = 1; return typeof self; })(), "function");
assertThrows(function self() { "use strict"; self = 1; }, TypeError);
assertEqual((function self() { var self; return self; })(), undefined);

// A function in a block also assigns a `var`, unless declaring that would be an error.
assertEqual((function () { const before = f; { function f() {} } return [before, typeof f]; })(), [undefined, "function"]);
assertEqual((function () { let f = 1; { function f() {} } return f; })(), 1);
assertEqual((function (f) { { function f() {} } return f; })(1), 1);
assertEqual((function () { try { throw 1; } catch (f) { { function f() {} } } return typeof f; })(), "function");

// `with` and a sloppy eval add variables that only exist at run time.
assertEqual((function () { var a = 1; with ({ a: 2 }) { var a = 3; } return a; })(), 1);
assertEqual((function () { const keys = 1; with ([]) return keys; })(), 1);
assertEqual((function () { with ({ own() { return this; }, tag: 7 }) return own().tag; })(), 7);
const outer = "outer";
function shadow() { const read = () => outer; eval("var outer = 'eval'"); const seen = read(); delete outer; return [seen, read()]; }
assertEqual(shadow(), ["eval", "outer"]);
assertThrows(() => { let taken; eval("var taken"); }, SyntaxError, "'taken' has already been declared");
assertEqual((function () { "use strict"; eval("var inside"); return typeof inside; })(), "undefined");

// In strict code a global must exist before the value to assign it is evaluated.
assertThrows(() => { "use strict"; madeLate = (globalThis.madeLate = 1) + 1; }, ReferenceError, "madeLate is not defined");
assertThrows(() => { "use strict"; [madeLater = (globalThis.madeLater = 1)] = []; }, ReferenceError);
(function () { "use strict"; madeLate = madeLate + 5; })();
assertEqual(madeLate, 6);
