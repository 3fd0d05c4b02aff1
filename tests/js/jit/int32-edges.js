// Each operation is compiled for small integers, and then meets the operands for which that is wrong.
// expect: trees >= 16
function last(source, a, b) {
  var loop = new Function("xs", "ys", "for (var i = 0, r; i < xs.length; i++) { var a = xs[i], b = ys[i]; r = " + source + "; } return r;");
  return loop(new Array(300).fill(6).concat([a]), new Array(300).fill(3).concat([b]));
}
var MAX = 2147483647, MIN = -2147483648;
assertEqual(last("a + b", MAX, 1), 2147483648);
assertEqual(last("a - b", MIN, 1), -2147483649);
assertEqual(last("a * b", 65536, 65536), 4294967296);
assertEqual(last("a * b", 0, -1), -0);
assertEqual(last("a / b", 1, 2), 0.5);
assertEqual(last("a / b", MIN, -1), 2147483648);
assertEqual(last("a / b", 0, -3), -0);
assertEqual(last("a % b", -6, 3), -0);
assertEqual(last("a % b", 6, 0), NaN);
assertEqual(last("a % 7", -20, 0), -6);
assertEqual(last("-a", 0, 0), -0);
assertEqual(last("-a", MIN, 0), 2147483648);
assertEqual(last("a >>> b", -1, 32), 4294967295);
assertEqual(last("(a + b + a) | 0", MAX, MAX), 2147483645);
assertEqual(last("(a * b) | 0", MAX, MAX), 0);
assertEqual(last("Math.abs(a)", MIN, 0), 2147483648);
assertEqual(last("Math.ceil(a / 8)", -1, 0), -0);
assertEqual(last("Math.floor(a * 1.5)", MAX, 0), 3221225470);
assertEqual(last("a + b", 1, "2"), "12");
