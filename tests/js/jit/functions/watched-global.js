// A callee writes a global that running frames took for a constant. They see the new value, and so does later code,
// which no longer watches it.
// flags: --jit=function --eager --script
// expect: invalidations >= 1
// expect: invalidations <= 4
// expect: units.optimized <= 15
var step = () => 1;
const writes = [{}, { set now(value) { step = () => value; } }];
function nested(depth, write, value) {
  if (depth === 0) return Reflect.set(writes[write], "now", value), 0;
  return nested(depth - 1, write, value) + step();
}
function repeat(write) {
  let total = 0;
  for (let i = 0; i < 600; i++) total += nested(10, write, i);
  return total;
}
assertEqual([repeat(0), repeat(1)], [6000, 1797000]);
