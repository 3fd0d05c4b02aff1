// A function gets an `arguments` that aliases nothing unless it could tell. Each of these can.
globalThis.poke = (object) => { object[0] = "new"; };
function pokeThis() { this[0] = "new"; }
Object.defineProperty(Object.prototype, 3, { get: pokeThis, configurable: true });
Object.defineProperty(Object.prototype, -1, { get: pokeThis, configurable: true });

const bodies = [
  "a = 'new'; return arguments[0];",
  "var a = 'new'; return arguments[0];",
  "for (var a in { new: 1 }); return arguments[0];",
  "(function () { a = 'new'; })(); return arguments[0];",
  "eval('a = \"new\"'); return arguments[0];",
  "arguments[0] = 'new'; return a;",
  "if (arguments.length > 0) [arguments[0]] = ['new']; return a;",
  "if (arguments.length > 0) for (arguments[0] of ['new']); return a;",
  "if (arguments.length > 1) arguments[1](); return a;",
  "if (arguments.length > 1) (arguments?.[1])(); return a;",
  "if (arguments.length > 1) arguments[1]``; return a;",
  "(() => poke(arguments))(); return a;",
  "var read = () => a; poke(arguments); return read();",
  "({ apply: (receiver, list) => poke(list) }).apply(this, arguments); return a;",
  "with (arguments) valueOf()[0] = 'new'; return a;",
  "for (var i = 0, seen; i < 2; i++) { seen = a; poke(arguments); } return seen;",
  "var [seen = a] = [poke(arguments)]; return seen;",
  "switch (1) { default: return a; case poke(arguments): }",
  "try { throw poke(arguments); } catch { return a; }",
  "try { return poke(arguments); } finally { return a; }",
  "if (b) poke(arguments); else 0; return a;",
  "({ [poke(arguments)]: 0 }); return a;",
  "class C { static [poke(arguments)]; } return a;",
  "poke(arguments); return { a }.a;",
  // A missing element is looked for in Object.prototype.
  "arguments[3]; return a;",
  "arguments.length > 1 && arguments[3]; return a;",
  "arguments.length > 3 || arguments[3]; return a;",
  "if (arguments.length > 3); else arguments[3]; return a;",
  "for (var i = -1; i < arguments.length; i++) arguments[i]; return a;",
  "for (var i = 1; i < arguments.length; i++) { i += 2; arguments[i]; } return a;",
  "for (var i = 0, n = arguments.length; i < n; i++) { n = 4; arguments[i]; } return a;",
];
for (const body of bodies) assertEqual(Function("a", "b", body)("old", pokeThis), "new", body);
delete Object.prototype[3];
delete Object.prototype[-1];

// These cannot, and their object is still a sloppy one.
function sum(first) {
  for (var index = 1, count = arguments.length, rest = 0; index < count; index++) rest += arguments[index];
  return first + rest;
}
function forward(target) { return target.apply(null, arguments); }
function optional(a) { return [arguments.length > 1 ? arguments[1] : "none", a, ...arguments]; }
function own(a) { return a && arguments.callee; }
for (let round = 0; round < 600; round++) {
  assertEqual([sum(1, 2, round), forward((f, x) => x, round), own(1)], [3 + round, round, own]);
  assertEqual([optional(1), optional(1, 2)], [["none", 1, 1], [2, 1, 1, 2]]);
}

// The quick reads of an aliased object see all that was done to it.
const list = (...items) => items;
function readings(change, a, b) {
  a = "new";
  change(arguments);
  return [Array.prototype.slice.call(arguments, 1), list.apply(null, arguments).slice(1), arguments[2]];
}
assertEqual(readings(() => {}, 1, 2), [["new", 2], ["new", 2], 2]);
assertEqual(readings((object) => delete object[2], 1, 2), [["new", ,], ["new", undefined], undefined]);
assertEqual(readings((object) => (object.length = 2), 1, 2), [["new"], ["new"], 2]);
assertEqual(readings((object) => Object.defineProperty(object, 2, { get: () => 5 }), 1, 2), [["new", 5], ["new", 5], 5]);
