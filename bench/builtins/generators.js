// Pipelines, delegation, two-way resumption and async iteration over 2,000 * SCALE values.
const count = 2000 * SCALE;

function* range(start, end) {
  for (let i = start; i < end; i++) yield i;
}
function* map(source, transform) {
  for (const value of source) yield transform(value);
}
function* filter(source, keep) {
  for (const value of source) if (keep(value)) yield value;
}
function* batches() {
  for (let start = 0; start < count; start += 10) yield* range(start, start + 10);
}
function* accumulator() {
  for (let total = 0; ; ) total += yield total;
}
async function* slowly(source) {
  for (const value of source) yield value;
}

let sum = 0;
for (const value of filter(map(range(0, count), (n) => n * 3), (n) => n % 2 === 0)) sum += value;

const collected = [...batches()];

const running = accumulator();
let last = running.next();
for (let i = 0; i < count; i++) last = running.next(i % 10);

let firsts = 0;
for (let i = 0; i < count / 4; i++) {
  const [first, second] = range(i, Infinity);
  firsts += second - first;
}

(async () => {
  let streamed = 0;
  for await (const value of slowly(range(0, count / 4))) streamed += value;
  console.log([sum, collected.length, last.value, firsts, streamed].join(" "));
})();
