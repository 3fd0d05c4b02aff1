// The first run compiles the loop twice: while `step` looks constant, and again once it has changed. The second version
// is the one kept, and it serves both halves of every later run.
// expect: trees == 2
// expect: invalidations == 1
// expect warm: traces.loaded >= 1
// expect warm: invalidations == 0
// expect warm: traces == 0
// expect warm: exits == 0
function stepBy(amount) { return () => amount; }
globalThis.step = stepBy(1);
function run(count) {
  for (var i = 0, sum = 0; i < count; i++) sum += step();
  return sum;
}
assertEqual(run(5000), 5000);
step = stepBy(2);
assertEqual(run(5000), 10000);
