// A generator resumes in compiled code, with its locals, however it is resumed.
// flags: --jit=function --eager
// expect: continuations >= 1
// expect: continuation_entries >= 1000
// expect: deoptimizations < 100
let closed = 0;
function* accumulate() {
  let total = 0;
  try {
    for (;;) {
      try {
        total += yield total;
      } catch (thrown) {
        total = thrown;
      }
    }
  } finally {
    closed++;
  }
}
const first = accumulate(), second = accumulate();
first.next();
second.next();
for (let i = 1; i <= 1500; i++) {
  assertEqual(first.next(1).value, i);
  assertEqual(second.next(2).value, 2 * i);
}
assertEqual([first.next(0.5).value, first.throw(7).value, first.next("!").value], [1500.5, 7, "7!"]);
assertEqual([second.return(4).value, second.next().done, closed], [4, true, 1]);

function* leaves(depth) {
  if (depth === 0) return yield 1, 1;
  return (yield* leaves(depth - 1)) + (yield* leaves(depth - 1));
}
function* counted() { yield yield* leaves(8); }
const all = [...counted()];
assertEqual([all.length, all[255], all[256]], [257, 1, 256]);
