// A variant's types follow from what its callee has returned, until that changes.
// flags: --jit=function --eager
// expect: variants >= 2
// expect: deoptimizations >= 1
// expect: deoptimizations < 500
function sum(callback, count) {
  let total = 0;
  for (let i = 0; i < count; i++) total += callback(i);
  return total;
}
assertEqual(sum(() => 1, 3000), 3000);
assertEqual(sum((i) => (i < 2000 ? 1 : 0.5), 3000), 2500);
assertEqual(sum((i) => (i < 2000 ? 1 : 2 ** 30), 3000), 2000 + 1000 * 2 ** 30);
assertEqual(sum((i) => (i < 2998 ? 1 : "x"), 3000), "2998xx");
assertEqual(sum((i) => (i < 2999 ? 1 : undefined), 3000), NaN);
assertEqual(sum((i) => (i < 2000 ? 1 : { valueOf: () => 2 }), 3000), 4000);
assertThrows(() => sum((i) => (i < 2000 ? 1 : 1n), 3000), TypeError, "BigInt");
