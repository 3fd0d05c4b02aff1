// One exit, three calls deep. The frames are rebuilt with their registers, and show in a stack trace.
// expect: exits == 1
// expect: rebuilt_frames == 3
var stack;
function Leaf(value) {
  if (value == 5000) stack = new Error().stack;
  this.value = value;
}
function middle(value, kept) { return kept + new Leaf(value).value; }
function outer(value) {
  var doubled = value * 2;
  return middle(value, 0.5) + doubled;
}
function run(count) {
  var sum = 0;
  for (var i = 0; i < count; i++) sum += outer(i);
  return sum;
}
assertEqual(run(10000), 3 * 49995000 + 5000);
assertEqual(stack.match(/Leaf|middle|outer|run/g).slice(0, 4), ["Leaf", "middle", "outer", "run"]);
