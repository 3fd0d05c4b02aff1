// An iterator that compiled code left out is made at an exit, and goes on from where it was.
// flags: --jit=function --eager
// expect: materialized_cells >= 1
function sum(list) {
  let total = 0;
  for (const element of list) total += element;
  return total;
}
const opaque = new Proxy(sum, {});  // So that it is compiled by itself, and not inlined.
let total = 0;
for (let i = 0; i < 1000; i++) total += opaque([i, 1, 2]);
assertEqual(total, 502500);
assertEqual(sum([1, 2, "x", 4, 5]), "3x45");
