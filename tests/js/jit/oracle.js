// The sum is an int32 when the recording starts and a double when it ends. The oracle remembers that, so one tree
// serves, and closes its loop.
// expect: oracle_entries == 1
// expect: trees == 1
// expect: sibling_links == 0
// expect: exits == 0
function sumHalves(count) {
  var sum = 0;
  for (var i = 0; i < count; i++) sum = (sum + 1) / 2 * 2 + i / 2 - i / 2;
  return sum;
}
assertEqual(sumHalves(10000), 10000);
