// Variables live in registers and serve as operands directly, which must not show.
function operands() {
  let a = 1;
  const sum = a + (a = 10) + a;
  a += a++;
  const listed = [a, ++a, a];
  return [sum, listed, a < (a = 0), ((...all) => all)(a, a = 5, a)];
}
assertEqual(operands(), [21, [20, 21, 21], false, [0, 5, 5]]);

function bases() {
  let object = { name: "first" }, key = "name";
  const first = object;
  object[key] = (object = {}, key = "other", "set");
  return [first.name, Object.keys(object)];
}
assertEqual(bases(), ["set", []]);

// A variable keeps its value until the whole of the next one is ready.
function unfinished() {
  let a = "old";
  for (const attempt of [() => {}]) {
    try { a = { one: 1, two: null.x }; } catch {}
    try { a = [1, ...null]; } catch {}
    try { a = `${1}${Symbol()}`; } catch {}
    try { a = attempt && null.x; } catch {}
  }
  a = { previous: a };
  return a.previous;
}
assertEqual(unfinished(), "old");

function subject(value) { switch (value) { case (value = 2, 0): return "zero"; case 2: return "changed"; default: return "kept"; } }
assertEqual(subject(1), "kept");
function table(value) { switch (value) { case 0: return "a"; case 1: case 2: return "b"; default: return "c"; case 4: return "d"; case 4: return "e"; } }
assertEqual([0, -0, 2, 3, 4, 0.5, "1", NaN, 2 ** 32].map(table), ["a", "a", "b", "c", "d", "c", "c", "c", "c"]);

// A key that is read and then written is converted once, and not at all if the object is missing.
let conversions = 0;
const key = { toString: () => (conversions++, "n") };
const counter = { n: 1 };
counter[key]++, counter[key] *= 3, counter[key] ||= 0;
assertThrows(() => null[key]++, TypeError);
assertEqual([counter.n, conversions], [6, 3]);

// An optional chain skips all that follows, up to its parentheses.
const nothing = null;
assertEqual([nothing?.a.b(assert(false)), delete nothing?.a, (counter?.valueOf)()], [undefined, true, counter]);
assertThrows(() => (nothing?.a).b, TypeError);

// Folding constants gives what running them would.
assertEqual([-0, 0 * -1, 1 << 31, -1 >>> 0, 1 / 0, 2 ** 32 | 0, ~1.5, 0.1 + 0.2], [-0, -0, -(2 ** 31), 2 ** 32 - 1, Infinity, 0, -2, 0.30000000000000004]);

// A constant literal is fresh each time, all the way down. A template object is not.
const literal = () => ({ list: [1, , { deep: true }] });
assert(literal().list[2] !== literal().list[2] && !(1 in literal().list));
const strings = () => ((parts) => parts)`a${0}\u`;
assertEqual([strings() === strings(), strings()[1], strings().raw[1]], [true, undefined, "\\u"]);
