// Chains, awaits, combinators and rejections over 1,000 * SCALE promises each.
const count = 1000 * SCALE;

async function double(value) {
  return 2 * (await value);
}

async function main() {
  let chain = Promise.resolve(0);
  for (let i = 0; i < count; i++) chain = chain.then((value) => value + 1);
  const chained = await chain;

  let awaited = 0;
  for (let i = 0; i < count; i++) awaited += await double(i);

  const all = await Promise.all(Array.from({ length: count }, (_, i) => new Promise((resolve) => resolve(i))));
  const settled = await Promise.allSettled(all.map((i) => (i % 4 === 0 ? Promise.reject(i) : i)));
  const rejected = settled.filter((result) => result.status === "rejected").length;

  console.log([chained, awaited, all.length, rejected].join(" "));
}
main();
