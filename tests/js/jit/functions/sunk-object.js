// An object that compiled code left out is made at an exit: once, with its latest contents.
// flags: --jit=function --eager
// expect: materialized_cells >= 1
function make(n, escapes) {
  const point = { x: n, y: 1 }, alias = point;
  point.x += 0.5;
  if (escapes) return [point, alias];
  return point.x + alias.y;
}
const opaque = new Proxy(make, {});  // So that it is compiled by itself, and not inlined.
let total = 0;
for (let i = 0; i < 1000; i++) total += opaque(i, false);
assertEqual(total, 501000);
const [point, alias] = make(1, true);
assertEqual([point === alias, Object.entries(point)], [true, [["x", 1.5], ["y", 1]]]);
