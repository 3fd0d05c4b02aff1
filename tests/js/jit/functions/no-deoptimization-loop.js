// Every guess of one function fails in turn, for thousands of calls. Its exits stop, and a later run remembers why.
// flags: --jit=function --eager
// expect: deoptimizations >= 1
// expect: deoptimizations < 1500
// expect: units.optimized <= 20
// expect warm: deoptimizations < 50
// expect warm: units.recompiled == 0
function pick(list, index, factor) { return list[index] * factor; }
function phase(list, index, factor, expected) {
  let right = 0;
  for (let i = 0; i < 4000; i++) if (Object.is(pick(list, index, factor), expected)) right++;
  assertEqual(right, 4000);
}
phase([3], 0, 2, 6);
phase([2 ** 30], 0, 4, 2 ** 32);
phase([0], 0, -1, -0);
phase([1.5], 0, 3, 4.5);
phase([3], 1, 2, NaN);
phase([, 3], 0, 2, NaN);
phase(new Uint8Array([7]), 0, 2, 14);
phase("8", 0, 2, 16);
phase({ key: 4n }, "key", 2n, 8n);
