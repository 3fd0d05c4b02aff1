// Ten independent branches make 1,024 paths. Merging where they rejoin keeps the traces few.
// expect: traces < 30
// expect: merged_trees >= 1
// expect: exits < 4000
function countBits(limit) {
  var count = 0;
  for (var i = 0; i < limit; i++) {
    if (i & 1) count++;
    if (i & 2) count++;
    if (i & 4) count++;
    if (i & 8) count++;
    if (i & 16) count++;
    if (i & 32) count++;
    if (i & 64) count++;
    if (i & 128) count++;
    if (i & 256) count++;
    if (i & 512) count++;
  }
  return count;
}
assertEqual(countBits(65536), 65536 * 5);
