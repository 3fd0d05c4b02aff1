// Cached code starts earlier than the code that it was saved from, and so sees a change that came before that. It is
// bound again, not compiled again.
// expect: invalidations == 0
// expect warm: invalidations == 1
// expect warm: trees.revived == 1
// expect warm: traces == 0
function Box() {}
function sized(size) { return () => size; }
function run(box, count) {
  for (var i = 0, sum = 0; i < count; i++) sum += box.size();
  return sum;
}
Box.prototype.size = sized([].length);
assertEqual(run(new Box(), 5), 0);
Box.prototype.size = sized(0);
assertEqual(run(new Box(), 5000), 0);
