// A closure and a scope that compiled code left out are made at an exit. Later closures share that scope.
// flags: --jit=function --eager
// expect: materialized_cells >= 2
function make(n, escapes) {
  const next = () => ++n;
  next();
  if (escapes) return [next, () => n];
  return next();
}
const opaque = new Proxy(make, {});  // So that it is compiled by itself, and not inlined.
let total = 0;
for (let i = 0; i < 1000; i++) total += opaque(i, false);
assertEqual(total, 501500);
const [next, peek] = make(10, true);
assertEqual([peek(), next(), peek()], [11, 12, 12]);
