// A loop that yields can never be closed. After three tries it is left alone, and so is a loop around it.
// flags: --jit=trace
// expect: aborts.suspended == 3
// expect: aborts.inner_loop_blacklisted == 3
// expect: blacklisted_loops == 2
// expect: trees == 0
function* grid(rows, columns) {
  for (var row = 0; row < rows; row++) {
    for (var column = 0; column < columns; column++) yield row + column;
  }
}
var cells = Array.from(grid(6000, 10));
assertEqual(cells.length, 60000);
assertEqual(cells[59999], 6008);
