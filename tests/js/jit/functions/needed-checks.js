// Near misses of the loops whose bounds and overflow checks can go.
// flags: --jit=function --eager
// expect: units.optimized >= 5
// expect: deoptimizations >= 5
function check(action, usual, usualResult, odd, oddResult) {
  for (let i = 0; i < 500; i++) assertEqual(action(...usual), usualResult, action.name);
  assertEqual(action(...odd), oddResult, action.name);
}
const three = new Int32Array([1, 2, 3]);

function from(list, start) {
  let last = 0;
  for (let i = start; i < list.length; i++) last += list[i];
  return last;
}
check(from, [three, 0], 6, [three, -1], NaN);

function inclusive(list, stop) {
  let sum = 0;
  for (let i = 0; i <= list.length && i !== stop; i++) sum += list[i];
  return sum;
}
check(inclusive, [three, 3], 6, [three, 9], NaN);

function shrinking(list, other) {
  let sum = 0;
  for (let i = 0; i < list.length; i++) {
    if (i === 2) other.pop(), other.push(3), other.pop();
    sum += list[i];
  }
  if (other.length < 3) other.push(3);
  return sum;
}
const shared = [1, 2, 3];
check(shrinking, [[1, 2, 3], [1, 2, 3]], 6, [shared, shared], NaN);

function upTo(start, end) {
  let i = start;
  while (i <= end) i++;
  return i;
}
check(upTo, [0, 2], 3, [2 ** 31 - 3, 2 ** 31 - 1], 2 ** 31);

function byTwo(start, end) {
  let i = start;
  while (i < end) i += 2;
  return i;
}
check(byTwo, [0, 3], 4, [2 ** 31 - 4, 2 ** 31 - 1], 2 ** 31);

function square(n) { return (n & 0xffff) * (n & 0xffff); }
check(square, [3], 9, [0xffff], 4294836225);
