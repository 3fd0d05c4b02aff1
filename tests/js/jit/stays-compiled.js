// Recursion, a caught exception, eval and a callback from a built-in do not take a loop off trace.
// expect: trees == 4
// expect: aborts == 0
// expect: exits < 500
// expect: tree_entries < 500
function depth(n) { return n == 0 ? 0 : 1 + depth(n - 1); }
function recursing(count) {
  for (var i = 0, sum = 0; i < count; i++) sum += depth(4);
  return sum;
}
function failOnOdd(n) {
  if (n & 1) throw n;
}
function catching(count) {
  for (var i = 0, sum = 0; i < count; i++) {
    try {
      failOnOdd(i);
    } catch (thrown) {
      sum += thrown;
    }
  }
  return sum;
}
function evaluating(count) {
  for (var i = 0, sum = 0; i < count; i++) eval("sum += i");
  return sum;
}
function replacing(count) {
  var calls = 0;
  for (var i = 0; i < count; i++) "a-b".replace(/\w/g, function (letter) { calls++; return letter; });
  return calls;
}
assertEqual(recursing(4000), 16000);
assertEqual(catching(4000), 4000000);
assertEqual(evaluating(4000), 7998000);
assertEqual(replacing(4000), 8000);
