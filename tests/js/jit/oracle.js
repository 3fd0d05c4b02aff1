// Whichever iteration is recorded, one of the two halves starts it as an int32 and ends it as a double. The oracle
// remembers that, so one tree serves, and closes its loop.
// expect: oracle_entries == 1
// expect: trees == 1
// expect: sibling_links == 0
// expect: exits == 0
function sumHalves(count) {
  var sum = 0.5, low = 0, high = 0;
  for (var i = 0; i < count; i++) {
    sum += low + high + 0.5;
    low = i / 2;
    high = (i + 1) / 2;
  }
  return sum;
}
assertEqual(sumHalves(10001), 50005001);
