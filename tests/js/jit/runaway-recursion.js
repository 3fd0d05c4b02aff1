// Two functions that inline each other's loops recurse without ever passing through a call of the interpreter's.
function ping(depth) {
  for (var i = 0, sum = 0; i < 2; i++) sum += i == 0 && depth > 0 ? pong(depth - 1) : 1;
  return sum;
}
function pong(depth) {
  for (var i = 0, sum = 0; i < 2; i++) sum += i == 0 ? ping(depth) : 0;
  return sum;
}
for (var round = 0; round < 2000; round++) assertEqual(ping(round % 4), round % 4 + 2);
assertThrows(() => ping(1e9), RangeError, "call stack");
assertEqual(ping(3), 5);
