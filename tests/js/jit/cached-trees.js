// A settled run enters cached machine code at once, with nothing parsed, recorded or compiled, and writes nothing.
// flags: --jit=trace
// expect: trees == 2
// expect warm: traces.loaded == 2
// expect warm: traces.rejected == 0
// expect warm: tree_entries == 1
// expect warm: exits == 0
// expect warm: traces == 0
// expect warm: aborts == 0
// expect warm: functions.parsed == 0
// expect warm: cache.packs.saved == 0
function square(n) { return n * n; }
function sumSquares(rows) {
  var sum = 0;
  for (var row = 0; row < rows; row++) {
    for (var column = 0; column < 10; column++) sum += square(column);
  }
  return sum;
}
assertEqual(sumSquares(2000), 570000);
