// 10,000 functions at one site. The first few are hot enough for a variant each, and the rest share the generic code.
// flags: --jit=function --eager
// expect: variants >= 1
// expect: variants <= 8
// expect: units.optimized < 100
function sum(callback, count) {
  let total = 0;
  for (let i = 0; i < count; i++) total += callback(i);
  return total;
}
const callees = (0, eval)(`[${Array.from({ length: 10000 }, (_, n) => `() => ${n}`)}]`);
for (let n = 0; n < callees.length; n++) {
  const count = n < 20 ? 3000 : 1;
  assertEqual(sum(callees[n], count), n * count);
}
