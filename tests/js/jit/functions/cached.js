// A settled run loads its functions' machine code, which fits: it compiles nothing, and takes no exit.
// flags: --jit=function --eager
// expect: units.optimized >= 1
// expect: units.loaded == 0
// expect warm: units.loaded >= 1
// expect warm: units.rejected == 0
// expect warm: units.optimized == 0
// expect warm: units.baseline == 0
// expect warm: units.recompiled == 0
// expect warm: deoptimizations == 0
// expect warm: functions.parsed == 0
function choose(n, k) { return k === 0 || k === n ? 1 : choose(n - 1, k - 1) + choose(n - 1, k); }
assertEqual(choose(14, 7), 3432);
