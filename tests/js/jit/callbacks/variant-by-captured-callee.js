// A caller knows the code of the closure that it hands on, but not what that will call. So it leaves the loop to a
// variant for each, and does not inline it.
// flags: --jit=function --eager
// expect: variants >= 5
function solve(inner) {
  let total = 0;
  for (let round = 0; round < 3000; round++) total += numbers.reduce((sum, n) => sum + inner(n), 0);
  return total;
}
const numbers = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const inners = [(n) => n, (n) => n & 1, (n) => -n, (n) => n * n, (n) => n >> 1, () => 2];
assertEqual(inners.map(solve), [165000, 15000, -165000, 1155000, 75000, 60000]);
