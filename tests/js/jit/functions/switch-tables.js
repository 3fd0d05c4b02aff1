// A dense switch compares strictly, falls through, and has a default for its gaps and both its ends.
// flags: --jit=function --eager
// expect: units.optimized >= 2
// expect: deoptimizations < 100
function dense(key) {
  let result = 0;
  switch (key) {
    case -1: return 9;
    case 0: return 10;
    case 1: result += 1;
    case 2: result += 2; break;
    default: result = 100;
    case 4: result += 4; break;
    case 5:
    case 6: return 56;
    case 7: return 70;
    case 8: return 80;
  }
  return result;
}
const results = [104, 9, 10, 3, 2, 104, 4, 56, 56, 70];
for (let i = 0; i < 1000; i++) assertEqual(dense((i % 10) - 2), results[i % 10]);
assertEqual([8, 9, 2 ** 31 - 1, -(2 ** 31), 2 ** 32 + 1].map(dense), [80, 104, 104, 104, 104]);
const others = [-0, Math.sqrt(49), 1.5, NaN, "1", true, null, undefined, 1n, { valueOf: () => 1 }];
for (let i = 0; i < 600; i++) assertEqual(dense(others[i % 10]), [10, 70][i % 10] ?? 104);

function word(text) {
  switch (text) {
    case "one": return 1;
    case "two": return 2;
    case "three": return 3;
    default: return 0;
  }
}
const words = ["none", "one", "two", "three"];
for (let i = 0; i < 600; i++) assertEqual(word(words[i & 3]), i & 3);
assertEqual([word(["t", "wo"].join("")), word(new String("two")), word(2)], [2, 0, 0]);
