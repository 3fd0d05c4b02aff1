// flags: --eager
// So much code gets hot at once that another thread compiles most of it. Meanwhile the heap is collected, what
// they rely on changes, and some of them die.
globalThis.Point = class {
  constructor(x) { this.x = x; }
  size() { return this.x; }
};
globalThis.scale = 1;

const make = (id) => new Function("n", `
  const points = [new Point(n), new Point(${id})];
  let total = 0;
  for (const point of points) total += point.size() * scale;
  switch (n & 3) {
    case 0: return total + "ab".charCodeAt(1) - 98;
    case 1: return Math.max(total, -1);
    default: return [total].map((value) => value)[0];
  }`);

const functions = Array.from({ length: 12 }, (_, id) => make(id));
let bias = 0;
for (let n = 0; n < 600; n++) {
  if (n === 127) globalThis.scale = 1.5;
  if (n === 130) functions.forEach((_, id) => id % 3 === 0 && (functions[id] = make(id)));
  if (n === 400) (bias = 2), (Point.prototype.size = function () { return this.x + 1; });
  for (let id = 0; id < functions.length; id++) {
    const result = functions[id](n);
    if (result !== (n + id + bias) * globalThis.scale) assertEqual([n, id, result], "a right result");
  }
}
