// Each object has a prototype of its own.
const kept = [];
let sum = 0;
for (let i = 0; i < 100000; i++) {
  const derived = Object.create({ base: i, one: () => 1 });
  derived.own = 2;
  sum += derived.base + derived.one() + derived.own;
  if (i % 2 === 0) kept.push(derived);

  class Single {
    value = i;
    read() {
      return this.value;
    }
  }
  sum += new Single().read() + Object.setPrototypeOf({ own: 1 }, { base: i }).base;
}
for (const derived of kept) sum += derived.base;
console.log(String(sum));
