const written = [1e21, 1e20, 1e-6, 1e-7, -1.5e-7, 2 ** 53 + 2, 5e-324, -0, -2147483648, -10000000, 100000000, 0.1 + 0.2];
assertEqual(
  written.join(" "),
  "1e+21 100000000000000000000 0.000001 1e-7 -1.5e-7 9007199254740994 5e-324 0 -2147483648 -10000000 100000000 " +
    "0.30000000000000004",
);
assertEqual([(2.5).toFixed(0), (1.005).toFixed(2), (-1e-9).toFixed(1), (1e20).toFixed(100).length], ["3", "1.00", "-0.0", 122]);
assertEqual([(123.456).toExponential(), (1e-7).toPrecision(2), (-2e-6).toPrecision(100).length], ["1.23456e+2", "1.0e-7", 108]);
assertEqual([(-255.5).toString(16), (2 ** 70).toString(32), (1 / 3).toString(3)], ["-ff.8", "100000000000000", "0.1"]);

assertEqual([" 1e3\n", "", "-0", ".5", "5.", "0b101", "1e400", "-1e-400"].map(Number), [1000, 0, -0, 0.5, 5, 5, Infinity, -0]);
for (const bad of ["1e", ".", "-0x1", "0x", "1_0", "infinity", "1 2", "+-1"]) assertEqual(Number(bad), NaN, bad);
assertEqual(Number("\u2003" + "1.7976931348623157e308"), Number.MAX_VALUE);
// Halfway between two doubles, and the least bit more.
assertEqual([Number("0x20000000000001000000"), Number("0x20000000000001000001")], [2 ** 77, 2 ** 77 + 2 ** 25]);
assertEqual([parseInt(" -0x1fz"), parseInt(1e21), parseInt(5e-7), parseInt(-0.5), parseInt(-0), parseInt("z", 36)], [-31, 1, 5, -0, 0, 35]);
assertEqual([parseFloat("1.5e+"), parseFloat("-Infinityx"), parseFloat(-0), parseFloat("e5")], [1.5, -Infinity, 0, NaN]);

assertEqual([0.49999999999999994, -0.5, -0.6, 2.5, -2.5, 2 ** 52 + 1].map(Math.round), [0, -0, -1, 3, -2, 2 ** 52 + 1]);
assertEqual([Math.min(0, -0), Math.max(-0, 0), Math.max(1, NaN, 2), Math.hypot(NaN, -Infinity)], [-0, 0, NaN, Infinity]);
assertEqual([Math.pow(-1, Infinity), Math.pow(1, NaN), Math.pow(-0, 3), Math.pow(10, 15), Math.pow(NaN, 0)], [NaN, NaN, -0, 1e15, 1]);
assertEqual([Math.f16round(65520), Math.f16round(1 + 2 ** -11 + 2 ** -40)], [Infinity, 1 + 2 ** -10]);
assertEqual(
  [[], [-0, 0], [1e308, 1e308, -1e308], [1, 2 ** -53, 5e-324], [1, 2 ** -53], [Infinity, -Infinity]].map((list) => Math.sumPrecise(list)),
  [-0, 0, 1e308, 1 + 2 ** -52, 1, NaN],
);
