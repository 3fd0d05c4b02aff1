// Async functions resume in compiled code, in the order that the specification gives, and catch what is rejected.
// flags: --jit=function --eager
// expect: continuations >= 1
// expect: continuation_entries >= 100
async function halve(n) {
  if (n % 100 === 99) throw n;
  return (await n) / 2;
}
async function total(count) {
  let sum = 0, failures = 0, rounds = 0;
  for (let i = 0; i < count; i++) {
    try {
      sum += await halve(i);
    } catch {
      failures++;
    } finally {
      rounds++;
    }
  }
  return [sum, failures, rounds];
}
assertEqual(await total(1000), [247005, 10, 1000]);

const order = [];
async function take(name) {
  for (let i = 0; i < 500; i++) order.push(await name);
}
await Promise.all([take("a"), take("b")]);
assertEqual(order.join(""), "ab".repeat(500));

async function* upTo(count) {
  for (let i = 0; i < count; i++) yield i < 700 ? i : 0.5;
}
let sum = 0;
for await (const n of upTo(800)) sum += n;
assertEqual(sum, 244700);
