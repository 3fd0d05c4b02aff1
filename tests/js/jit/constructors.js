// Two closures of one function are constructed at one site, and only one has a `prototype` that can be compiled in.
const offset = { value: 1 };
function make() { return function (x) { this.x = x + offset.value; this.text = String(x); }; }
for (const odd of [0, 1]) {
  const classes = [make(), make()];
  classes[odd].prototype = 3;
  const run = Function("classes", `for (var i = 0, sum = ${odd}; i < 20000; i++) sum += new classes[i % 2](i).x; return sum;`);
  assertEqual(run(classes), 200010000 + odd);
}
