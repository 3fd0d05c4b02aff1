const failure = (specifier, options) => import(specifier, options).then(() => assert(false, specifier), (error) => error);

const late = await failure("./fixtures/throws-late.mjs");
assert(late instanceof RangeError && late === (await failure("./fixtures/throws-late.mjs")));
for (let attempt = 0; attempt < 2; attempt++) {
  const unlinked = await failure("./fixtures/bad-import.mjs");
  assert(unlinked instanceof SyntaxError && unlinked.message.includes("'absent'"));
}
assertEqual((await import("./fixtures/counter.mjs")).count, 0);
assert((await failure("./fixtures/absent.mjs")) instanceof Error);
assert((await failure("./fixtures/counter.mjs", { with: { colour: "red" } })) instanceof TypeError);
