// The paper's first example: an outer tree that calls an inner one, and grows a branch for `continue`.
// expect: trees == 2
// expect: tree_calls >= 1
// expect: stitched_exits >= 1
// expect: blacklisted_loops == 0
// expect: tree_entries < 500
function countPrimes(limit) {
  var isPrime = new Array(limit).fill(true), count = 0;
  for (var i = 2; i < limit; ++i) {
    if (!isPrime[i]) continue;
    count++;
    for (var k = i + i; k < limit; k += i) isPrime[k] = false;
  }
  return count;
}
assertEqual(countPrimes(100000), 9592);
