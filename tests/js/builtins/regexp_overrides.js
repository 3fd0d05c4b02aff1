// Fast paths must notice every change that a script can make, also after they have been taken.
function whileChanged(object, key, descriptor, action) {
  const original = Object.getOwnPropertyDescriptor(object, key);
  const before = action();
  Object.defineProperty(object, key, descriptor);
  const during = action();
  Object.defineProperty(object, key, original);
  assertEqual(action(), before);
  return during;
}
const prototype = RegExp.prototype;

const uses = () => [/a/.test("a"), "a".match(/a/g), "a".replace(/a/, "b"), "a".search(/a/), "bab".split(/a/)];
assertEqual(whileChanged(prototype, "exec", { value: () => null }, uses), [false, null, "a", -1, ["bab"]]);
assertEqual(whileChanged(prototype, "global", { value: false }, () => "aa".replace(/a/g, "b")), "ba");
assertEqual(whileChanged(prototype, "flags", { value: "i" }, () => "bAb".split(/a/)), ["b", "b"]);
assertEqual(whileChanged(prototype, Symbol.replace, { value: () => 1 }, () => "a".replace(/a/, "b")), 1);
function Commas() {
  return /,/y;
}
assertEqual(whileChanged(RegExp, Symbol.species, { value: Commas }, () => "a,b c".split(/ /)), ["a", "b c"]);

// Converting an argument is a chance to change the RegExp.
const late = /a/;
assertEqual("a".replace(late, { toString: () => ((late.exec = () => null), "b") }), "a");
const recompiled = /a/g;
assertEqual("aab".replace(recompiled, () => (recompiled.compile("b", "g"), "-")), "--b");

const frozen = Object.freeze(/a/g);
assertThrows(() => frozen.test("a"), TypeError);
assertThrows(() => "a".replace(frozen, ""), TypeError);
const counted = /a/;
let reads = 0;
counted.lastIndex = { valueOf: () => reads++ };
assertEqual(["a".replace(counted, "b"), reads], ["b", 1]);

class Shouting extends RegExp {
  exec(text) {
    const match = super.exec(text);
    if (match) match[1] = match[1].toUpperCase();
    return match;
  }
}
assertEqual("a b".replace(new Shouting("(\\w)", "g"), "<$1>"), "<A> <B>");
