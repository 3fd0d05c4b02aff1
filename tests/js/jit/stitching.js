// A hot exit gets a branch trace, and from then on no longer leaves compiled code. The settled tree is then merged.
// expect: trees == 1
// expect: stitched_exits == 2
// expect: merged_trees == 1
// expect: exits < 500
function classify(count) {
  var totals = [0, 0, 0];
  for (var i = 0; i < count; i++) {
    if (i % 3 == 0) totals[0] += 1;
    else if (i % 3 == 1) totals[1] += 2;
    else totals[2] += 3;
  }
  return totals;
}
assertEqual(classify(30000), [10000, 20000, 30000]);
