// The edges of the in-line paths, where int32 gives way to doubles, and numbers to everything else.
const max = 2147483647, min = -2147483648;
const apply = (f, ...pairs) => pairs.map(([a, b]) => f(a, b));

assertEqual(apply((a, b) => a + b, [max, 1], [min, -1], [0.5, 1], [null, true], ["1", 2], [[], {}]),
            [2147483648, -2147483649, 1.5, 1, "12", "[object Object]"]);
assertEqual(apply((a, b) => a - b, [min, 1], [0, 0], ["3", "1"], [5n, 7n]), [-2147483649, 0, 2, -2n]);
assertEqual(apply((a, b) => a * b, [0, -1], [-1, 0], [0, 0], [65536, 65536], [min, -1]),
            [-0, -0, 0, 4294967296, 2147483648]);
assertEqual(apply((a, b) => a / b, [6, 3], [1, 2], [0, -1], [1, 0], [0, 0], [min, -1]),
            [2, 0.5, -0, Infinity, NaN, 2147483648]);
assertEqual(apply((a, b) => a % b, [7, 3], [-4, 2], [min, -1], [1, 0], [5.5, 2], [7, -3]), [1, -0, -0, NaN, 1.5, 1]);
assertEqual(apply((a, b) => a | b, [4294967297, 0], [1e21, 0], [NaN, 1], [-Infinity, 2], [-1.9, 0]),
            [1, -559939584, 1, 2, -1]);
assertEqual(apply((a, b) => a << b, [1, 31], [1, 32], [1, -1]), [min, 1, min]);
assertEqual(apply((a, b) => a >>> b, [-1, 0], [-1, 1], [1e21, 0]), [4294967295, max, 3735027712]);
assertEqual(apply(a => -a, [0], [min], ["1"], [1n]), [-0, 2147483648, -1, -1n]);
assertEqual(apply(a => ~a, [0], [1e21], ["1"], [1n]), [-1, 559939583, -2, -2n]);
assertEqual(apply(a => ++a, [max], [0.5], ["1"], [1n]), [2147483648, 1.5, 2, 2n]);
assertEqual(apply(a => --a, [min], [null], [0n]), [-2147483649, -1, -1n]);
assertEqual(apply(a => !a, [0], [-0], [NaN], [0.1], [""], ["0"], [0n], [{}]),
            [true, true, true, false, true, false, true, false]);

const rope = "a".repeat(40) + "b".repeat(40), flat = ("a".repeat(40) + "b".repeat(41)).slice(0, 80);
assertEqual(apply((a, b) => a === b, [NaN, NaN], [0, -0], [1, 0.5 + 0.5], [rope, flat], [1n, 1n], [null, undefined]),
            [false, true, true, true, true, false]);
assertEqual(apply((a, b) => a == b, [null, undefined], [null, 0], ["1", 1], [[1], "1"], [{}, {}], [true, 1]),
            [true, false, true, true, false, true]);
assertEqual(apply((a, b) => a >= b, [NaN, 1], [undefined, 0], ["b", "a"], [1n, 1.5], [null, 0]),
            [false, false, true, false, true]);

assertThrows(() => 1n + 1, TypeError, "Cannot mix BigInt");
assertThrows(() => 1n >>> 1n, TypeError, "unsigned right shift");

function pick(value) {
  switch (value) {
    case 0: return "zero";
    case 1: return "one";
    case 2: return "two";
    case 3: return "three";
    case 5: return "five";
    default: return "other";
  }
}
assertEqual([-0, 0.5 + 0.5, 1.5, "1", 4, min, NaN].map(pick), ["zero", "one", "other", "other", "other", "other", "other"]);
