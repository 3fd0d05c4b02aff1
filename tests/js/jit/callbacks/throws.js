// A callee that is inlined in a variant throws: to the variant's own handler, and through its finally block.
// flags: --jit=function --eager
// expect: variants >= 1
let reached;
function sum(callback) {
  let total = 0, i = 0;
  try {
    for (; i < 3000; i++) {
      try {
        total += callback(i);
      } catch (thrown) {
        if (typeof thrown !== "number") throw thrown;
        total += thrown;
      }
    }
  } finally {
    reached = [i, total];
  }
  return total;
}
assertEqual(sum(() => 1), 3000);
assertEqual(sum((i) => { if (i % 500 === 499) throw 102; return 2; }), 6600);
const fails = (i) => (i < 2500 ? 3 : null.field);
for (let round = 0; round < 3; round++) {
  assertThrows(() => sum(fails), TypeError, "null");
  assertEqual(reached, [2500, 7500]);
}
