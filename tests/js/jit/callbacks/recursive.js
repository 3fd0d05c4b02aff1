// Variants of a function that hands its callback down, swaps it on the way, or is called again by it.
// flags: --jit=function --eager
// expect: variants >= 1
function fold(combine, low, high) {
  if (high - low === 1) return low;
  const middle = (low + high) >> 1;
  return combine(fold(combine, low, middle), fold(combine, middle, high));
}
const add = (a, b) => a + b, larger = (a, b) => (a > b ? a : b), mean = (a, b) => (a + b) / 2;
for (let round = 0; round < 2; round++) {
  assertEqual([fold(add, 0, 2048), fold(larger, 0, 2048), fold(mean, 0, 2048)], [2096128, 2047, 1023.5]);
}
assertEqual(fold((a, b) => a + b + fold(larger, 0, 4), 0, 2048), 2096128 + 3 * 2047);

function alternate(now, next, depth) {
  return depth === 0 ? 1 : now(alternate(next, now, depth - 1), alternate(next, now, depth - 1));
}
assertEqual([alternate(add, larger, 11), alternate(larger, add, 11)], [64, 32]);

function sum(callback, count) {
  let total = 0;
  for (let i = 0; i < count; i++) total += callback(i);
  return total;
}
const ones = (n) => (n === 0 ? 0 : (n & 1) + ones(n >> 1));
assertEqual([sum(() => 1, 2048), sum(ones, 2048)], [2048, 11264]);
