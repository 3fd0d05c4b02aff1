// One call enters compiled code in its innermost loop, goes on round the outer ones, and comes back after an exit.
// flags: --jit=function --eager
// expect: continuations >= 1
// expect: continuation_entries >= 2
// expect: continuation_entries < 1000
// expect: deoptimizations >= 1
// expect warm: units.loaded >= 1
function walk() {
  let cells = 0, rows = 0, planes = "", step = 1;
  outer: for (let plane = 0; plane < 6; plane++) {
    if (plane === 3) step = 0.5;
    for (let row = 0; row < 10; row++) {
      for (let column = 0; column < 600; column++) {
        if (plane === 4 && row === 5) continue outer;
        if (plane === 5 && column === 100) break outer;
        cells += step;
      }
      rows++;
    }
    planes += plane;
  }
  return [cells, rows, planes];
}
assertEqual(walk(), [22550, 45, "0123"]);
