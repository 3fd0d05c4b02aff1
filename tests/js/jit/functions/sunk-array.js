// An array that compiled code left out is made at an exit, and can grow.
// flags: --jit=function --eager
// expect: materialized_cells >= 1
function make(n, escapes) {
  const pair = [n, n + 1];
  if (escapes) return pair;
  return pair[0] + pair[1];
}
const opaque = new Proxy(make, {});  // So that it is compiled by itself, and not inlined.
let total = 0;
for (let i = 0; i < 1000; i++) total += opaque(i, false);
assertEqual(total, 1000000);
const pair = make(3, true);
pair.push(5);
assertEqual(pair, [3, 4, 5]);
