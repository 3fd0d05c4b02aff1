// A callee replaces a method that running frames have inlined. They call the new one, and so does later code, which no
// longer watches it.
// flags: --jit=function --eager
// expect: invalidations >= 1
// expect: invalidations <= 4
// expect: units.optimized <= 15
class Counter {
  step() { return 1; }
}
const counter = new Counter();
const writes = [{}, { set now(value) { Counter.prototype.step = () => value; } }];
function nested(depth, write, value) {
  if (depth === 0) return Reflect.set(writes[write], "now", value), 0;
  return nested(depth - 1, write, value) + counter.step();
}
function repeat(write) {
  let total = 0;
  for (let i = 0; i < 600; i++) total += nested(10, write, i);
  return total;
}
assertEqual([repeat(0), repeat(1)], [6000, 1797000]);
