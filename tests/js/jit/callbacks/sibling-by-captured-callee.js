// Closures of one function that call different things are as good as different callees.
// flags: --jit=trace
// expect: trees == 3
// expect: sibling_trees == 2
// expect: stitched_exits == 0
function sum(callback, count) {
  let total = 0;
  for (let i = 0; i < count; i++) total += callback(i);
  return total;
}
const doubled = (inner) => (n) => 2 * inner(n);
doubled(null); // The first scope that a function makes is taken to be its only one.
const sums = () => [() => 1, (n) => n & 1, (n) => n].map((inner) => sum(doubled(inner), 5000));
assertEqual(sums(), [10000, 5000, 24995000]);
