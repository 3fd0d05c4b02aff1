// The callee changes in every call, so no call can keep to one variant. The open point finds what it compiled before.
// flags: --jit=function --eager
// expect: variants <= 2
// expect: open_points.cached >= 1
// expect: continuations <= 12
function sum(callback, next) {
  let total = 0;
  for (let i = 0; i < 4000; i++) {
    if (i === 2000) callback = next;
    total += callback(i);
  }
  return total;
}
const one = () => 1, two = () => 2;
for (let i = 0; i < 10; i++) assertEqual([sum(one, two), sum(two, one)], [6000, 6000]);
