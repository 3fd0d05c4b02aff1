// The outer loop gets hot first, and meets four inner loops that are not compiled yet. That is more aborts than would
// blacklist it, if they counted.
// flags: --jit=trace
// expect: aborts.inner_loop_not_compiled >= 4
// expect: blacklisted_loops == 0
// expect: trees == 5
// expect: tree_calls >= 4
function lateInnerLoops(count) {
  var sum = 0;
  for (var i = 0; i < count; i++) {
    if (i < 295) continue;
    for (var a = 0; a < 2; a++) sum += 1;
    for (var b = 0; b < 2; b++) sum += 2;
    for (var c = 0; c < 2; c++) sum += 3;
    for (var d = 0; d < 2; d++) sum += 4;
  }
  return sum;
}
assertEqual(lateInnerLoops(5295), 100000);
