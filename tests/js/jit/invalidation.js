// A call that is not inlined changes what running code has assumed. The very next use sees the change.
// expect: invalidations == 3
function Shape() {}
Shape.prototype.sides = 3;
globalThis.step = function () { return 1; };
function changeAt() {
  var i = arguments[0];
  if (i == 2000) Shape.prototype.sides = 4;
  if (i == 4000) step = function () { return 2; };
  if (i == 6000) Array.prototype[1] = 10;
}
function run(count) {
  var shape = new Shape(), holey = [0, , 0], sum = 0;
  for (var i = 0; i < count; i++) {
    changeAt(i);
    sum += shape.sides + step() + (holey[1] | 0);
  }
  return sum;
}
var sum = run(8000);
delete Array.prototype[1];
assertEqual(sum, 2000 * 3 + 6000 * 4 + 4000 * 1 + 4000 * 2 + 2000 * 10);
