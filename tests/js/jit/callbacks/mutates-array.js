// An inlined callee shortens, extends, punctures or retypes the array that a loop or a built-in is walking.
// flags: --jit=function --eager
// expect: variants >= 1
const ones = () => Array.from({ length: 2000 }, () => 1);
const shorten = (n, i, list) => (i === 1500 && (list.length = 1600), n);
const extend = (n, i, list) => (i >= 1500 && i < 1900 && list.push(2), n);
const puncture = (n, i, list) => (i === 1500 && delete list[1700], n ?? 100);
const retype = (n, i, list) => (i === 1500 && (list[1700] = 0.5), n);
const changes = [shorten, extend, puncture, retype];

function walk(list, callback) {
  let total = 0;
  for (let i = 0; i < list.length; i++) total += callback(list[i], i, list);
  return total;
}
const add = (a, b) => a + b;
for (let round = 0; round < 2; round++) {
  assertEqual(changes.map((change) => walk(ones(), change)), [1600, 2800, 2099, 1999.5]);
  // The built-ins read the length once, and skip what is missing.
  assertEqual(changes.map((change) => ones().map(change).reduce(add)), [1600, 2000, 1999, 1999.5]);
  assertEqual(changes.map((change) => ones().filter(change).length), [1600, 2000, 1999, 2000]);
}
