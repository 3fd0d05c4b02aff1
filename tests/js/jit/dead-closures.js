// Neither inline caches nor compiled loops keep alive what they last saw. The phases would not fit the heap together,
// though a few may linger, since the stack is scanned conservatively.
// flags: --max-heap 100M
// expect: trees.revived >= 1
const phase = n => Function(`
  const big = new Array(5e5).fill(${n});
  function Item(i) { this.value = big[i]; }
  let sum = 0;
  for (let i = 0; i < 2000; i++) sum += new Item(i).value;
  return sum;`);
const numbers = Array.from({ length: 60 }, (_, index) => index), phases = numbers.map(phase);
assertEqual(phases.map(run => run()), numbers.map(n => 2000 * n));
assertEqual(phases.slice(0, 10).map(run => run()), numbers.slice(0, 10).map(n => 2000 * n));
