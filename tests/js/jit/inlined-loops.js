// The loop of an inlined function is an inner tree, on a frame of its own. It may return, exit or throw.
// flags: --jit=trace
// expect: tree_calls >= 1
// expect: tree_entries < 1000
function indexOf(list, wanted) {
  for (var i = 0; i < list.length; i++) {
    if (list[i] === wanted) return i;
    if (wanted === "throw") throw new RangeError("at " + i);
  }
  return -1;
}
function run(count) {
  var list = [0, 1, 2, 3, 4, 5], sum = 0;
  for (var i = 0; i < count; i++) {
    try {
      sum += indexOf(list, i == 7000 ? "throw" : i == 8000 ? 0.5 : i % 8);
    } catch (error) {
      assert(/indexOf[^]*run/.test(error.stack));
      sum += 1000000;
    }
  }
  return sum;
}
assertEqual(run(16000), 2000 * 13 + 1000000 - 1);
