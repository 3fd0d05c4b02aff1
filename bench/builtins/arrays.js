// Growing, transforming, sorting and draining arrays of 2,000 * SCALE elements.
const count = 2000 * SCALE;
let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647);

const numbers = [];
for (let i = 0; i < count; i++) numbers.push(random() % 100000);

const sum = numbers
  .map((n) => n * 3)
  .filter((n) => n % 2 === 0)
  .reduce((a, b) => a + b, 0);
const sorted = numbers.slice().sort((a, b) => a - b);
const records = Array.from(numbers, (key, index) => ({ key: key % 100, index })).sort((a, b) => a.key - b.key);
const doubled = [...numbers, ...sorted].concat(numbers).reverse();
const pairs = numbers.flatMap((n) => [n, -n]);

let searches = 0;
for (let i = 1; i <= 10; i++) searches += sorted.indexOf(-i) + Number(doubled.includes(i)) + pairs.lastIndexOf(i / 16);

// A queue: shift must not move all that is left.
const queue = numbers.slice(0, count / 10);
let drained = 0;
while (queue.length > 0) drained = (drained + queue.shift()) % 1000003;

const stack = new Array(count).fill(1);
while (stack.length > 2) stack.splice(stack.length - 2, 2, stack.at(-1) + stack.at(-2));

const typed = Float64Array.from(numbers).sort();
typed.set(typed.subarray(count / 2));

const middle = count / 2;
console.log([sum, sorted[middle], records[middle].index, doubled.length, searches, drained, stack, typed[0]].join(" "));
