// A loop that goes round only twice for each call is not worth a tree: it is compiled with its function.
// flags: --eager
// expect: loops.handed_over == 1
// expect: trees == 0
// expect: units.optimized >= 1
// expect warm: loops.handed_over == 0
// expect warm: tree_entries == 0
// expect warm: units.loaded >= 1
function leaves(depth) {
  if (depth === 0) return 1;
  let count = 0;
  for (let side = 0; side < 2; side++) count += leaves(depth - 1);
  return count;
}
assertEqual(leaves(12), 4096);
