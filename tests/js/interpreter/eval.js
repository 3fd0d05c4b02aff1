// flags: --script
// Compiled eval code is reused, but only at its own site, and never for template objects.
function first(x) { return eval("x + 1"); }
function second(y, x) { return eval("x + 1"); }
var x = 100;
for (let i = 0; i < 3; i++) assertEqual([first(i), second(0, -i), (0, eval)("x + 1")], [i + 1, 1 - i, 101]);

const tag = strings => strings;
const templates = [0, 1].map(() => eval("tag`same`"));
assert(templates[0] !== templates[1]);

function declares() { eval("var added = 1"); return [added, delete added, typeof added]; }
assertEqual([declares(), declares()], [[1, true, "undefined"], [1, true, "undefined"]]);

assertEqual(new Function("a", "b", "return a + b")(1, 2), 3);
assertEqual(String(new Function("a", "b")), "function anonymous(a\n) {\nb\n}");
assertThrows(() => new Function("/*", "*/){"), SyntaxError);
assertThrows(() => new Function("}{"), SyntaxError);
