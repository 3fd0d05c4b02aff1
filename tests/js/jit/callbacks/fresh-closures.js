// Closures of one function share a variant, each with its own captured values. A later run loads it.
// flags: --jit=function --eager
// expect: variants >= 1
// expect: variants <= 2
// expect: units.optimized <= 15
// expect warm: variants == 0
// expect warm: units.loaded >= 2
function sum(callback, count) {
  let total = 0;
  for (let i = 0; i < count; i++) total += callback(i);
  return total;
}
const constant = (value) => () => value, above = (base) => (n) => base + n;
for (let i = 0; i < 30; i++) assertEqual([sum(constant(i), 1000), sum(above(i), 1000)], [1000 * i, 499500 + 1000 * i]);
