// An inner loop is handed over after the loop around it has got its tree. That one follows, or it would exit to the
// interpreter in every iteration.
// expect: tree_calls >= 1
// expect: loops.handed_over == 2
// expect: exits < 5000
const cases = Array.from({ length: 20 }, (_, kind) => `case ${kind}: total += ${kind}; break;`).join("\n");
const run = Function(`
  let total = 0;
  for (let round = 0; round < 12000; round++) {
    const kind = Math.min(19, Math.floor(round / 100));
    for (let i = 0; i < 20; i++) switch (kind) { ${cases} }
  }
  return total;`);
assertEqual(run(), 20 * (100 * 171 + 10100 * 19));
