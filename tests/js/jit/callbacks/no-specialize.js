// flags: --jit=function --eager --no-specialize
// expect: units.optimized >= 1
// expect: open_points.fired == 0
// expect: variants == 0
function sum(callback, count) {
  let total = 0;
  for (let i = 0; i < count; i++) total += callback(i);
  return total;
}
assertEqual([sum((n) => n, 3000), sum(() => 1, 3000), sum(() => 0.5, 3000)], [4498500, 3000, 1500]);
