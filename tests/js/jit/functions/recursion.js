// Compiled functions call themselves and each other. An exit deep down leaves the frames above it intact.
// flags: --eager
// expect: units.optimized >= 3
// expect: deoptimizations >= 1
// expect warm: units.loaded >= 3
function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
assertEqual(fibonacci(18), 2584);

function isEven(n) { return n === 0 ? true : isOdd(n - 1); }
function isOdd(n) { return n === 0 ? false : isEven(n - 1); }
assertEqual([isEven(600), isEven(601), isOdd(601)], [true, false, true]);

function depth(n, bottom) { return n === 0 ? bottom : depth(n - 1, bottom) + 1; }
for (let i = 0; i < 20; i++) assertEqual(depth(50, i), 50 + i);
assertEqual(depth(50, 0.5), 50.5);
assertEqual(depth(50, 2 ** 31 - 25), 2 ** 31 + 25);
assertEqual(depth(3, "x"), "x111");
assertThrows(() => depth(50, 1n), TypeError);
assertEqual(depth(50, 0), 50);
