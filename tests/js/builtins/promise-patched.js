// The shortcuts for plain promises end as soon as a script changes what they skip, and come back afterwards.
async function exercise() {
  await Promise.all([Promise.resolve(1).then((value) => Promise.resolve(value))]);
}

async function count(label, object, key, describe) {
  const original = Object.getOwnPropertyDescriptor(object, key);
  let uses = 0;
  Object.defineProperty(object, key, describe(original, () => uses++));
  await exercise();
  Object.defineProperty(object, key, original);
  console.log(label, uses);
  await exercise();
}

(async () => {
  for (let round = 0; round < 2; round++) {
    await exercise();
    await count("then", Promise.prototype, "then", ({ value }, note) => ({
      value(...handlers) {
        note();
        return value.apply(this, handlers);
      },
    }));
    await count("constructor", Promise.prototype, "constructor", (_, note) => ({ get: () => (note(), Promise) }));
    await count("species", Promise, Symbol.species, (_, note) => ({ get: () => (note(), Promise) }));
  }
  const own = Promise.resolve("builtin");
  own.then = (resolve) => resolve("own");
  console.log(await own, ...(await Promise.all([own])));
})();
