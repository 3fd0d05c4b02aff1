async function* numbers() {
  try {
    yield 1;
    yield Promise.resolve(2);
    yield* [3, Promise.resolve(4)];
  } finally {
    await null;
    console.log("closed");
  }
}

async function main() {
  // An error in the parameters rejects, as one in the body does.
  await (async ({ a }) => {})().catch((error) => console.log(error.name));
  console.log(await (async () => { try { await Promise.reject("caught"); } catch (error) { return error; } finally { await 0; } })());
  console.log(await { then(resolve) { resolve("thenable"); } }, [1, await 2, 3].join());
  console.log(await (function () { return (async () => (await 0, [this.name, arguments[0]].join()))(); }).call({ name: "this" }, "arguments"));

  for await (const number of numbers()) console.log(number);
  for await (const number of numbers()) if (number === 2) break;
  console.log("after break");
  try {
    for await (const _ of [Promise.reject("rejected element")]);
  } catch (error) {
    console.log(error);
  }
}
main();
