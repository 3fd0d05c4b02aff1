// Neither inline caches nor compiled loops keep alive what they last saw. Eight phases would not fit the heap together.
// flags: --max-heap 100M
// expect: trees.revived >= 1
const phase = n => Function(`
  const big = new Array(3e6).fill(${n});
  function Item(i) { this.value = big[i]; }
  let sum = 0;
  for (let i = 0; i < 2000; i++) sum += new Item(i).value;
  return sum;`);
const phases = [1, 2, 3, 4, 5, 6, 7, 8].map(phase);
assertEqual(phases.map(run => run()), [2000, 4000, 6000, 8000, 10000, 12000, 14000, 16000]);
assertEqual(phases[0](), 2000);
