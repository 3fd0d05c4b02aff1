// Classes, private names, accessors, closures, for...of and destructuring run in one tree each, without exits.
// expect: blacklisted_loops == 0
// expect: exits < 500
// expect: tree_entries < 500
class Body {
  #mass;
  constructor(mass) { this.#mass = mass; }
  get mass() { return this.#mass; }
  weight(gravity) { return this.mass * gravity; }
}
class Planet extends Body {
  moons = 1;
  weight(gravity) { return super.weight(gravity) + this.moons; }
}
function run(count) {
  const pairs = [[1, 2], [3, 4], [5, 6]], seen = new Map(), bytes = new Uint8Array(4);
  let sum = 0;
  for (let i = 0; i < count; i++) {
    const scaled = x => x * i;
    for (const [mass, gravity] of pairs) sum += scaled(new Planet(mass).weight(gravity));
    const { low } = { ...{ low: i & 3 } };
    seen.set(low, Math.max(...[i, 0]));
    bytes[low]++;
  }
  return [sum, seen.get(3), bytes[0]];
}
assertEqual(run(4000), [47 * 7998000, 3999, 1000 % 256]);
