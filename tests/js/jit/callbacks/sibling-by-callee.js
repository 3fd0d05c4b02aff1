// Each callee gets a tree of its own, which is picked on entry, so no iteration goes through a chain of side traces.
// flags: --jit=trace
// expect: trees == 4
// expect: sibling_trees == 3
// expect: stitched_exits == 0
// expect: exits < 100
function sum(callback, count) {
  let total = 0;
  for (let i = 0; i < count; i++) total += callback(i);
  return total;
}
const one = () => 1, two = () => 2, odd = (n) => n & 1, same = (n) => n;
function all() {
  assertEqual([sum(one, 5000), sum(two, 5000), sum(odd, 5000), sum(same, 5000)], [5000, 10000, 2500, 12497500]);
}
all();
all();
