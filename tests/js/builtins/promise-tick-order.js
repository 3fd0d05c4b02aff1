// Each way of waiting takes a fixed number of turns of the job queue, whichever shortcut the engine takes.
async function turns(label, start) {
  let count = 0;
  let settled = false;
  const stop = () => (settled = true);
  start().then(stop, stop);
  while (!settled) await count++;
  console.log(label, count);
}

const thenable = { then: (resolve) => resolve(1) };
class Derived extends Promise {}
async function* produce() {
  yield 1;
  return Promise.resolve(2);
}

const cases = {
  "await a primitive": async () => void (await 1),
  "await a promise": async () => void (await Promise.resolve()),
  "await a thenable": async () => void (await thenable),
  "await a subclass": async () => void (await Derived.resolve()),
  "return a promise": async () => Promise.resolve(),
  "return a rejection": async () => Promise.reject(),
  "finally": () => Promise.resolve().finally(() => {}),
  "all": () => Promise.all([1, Promise.resolve(), thenable]),
  "any": () => Promise.any([Promise.reject(), Promise.reject()]),
  "race": () => Promise.race([new Promise(() => {}), 1]),
  "allSettled": () => Derived.allSettled([1, Promise.reject()]),
  "for await over an array": async () => {
    for await (const value of [1, Promise.resolve()]);
  },
  "for await over a generator": async () => {
    for await (const value of produce());
  },
  "break from for await": async () => {
    for await (const value of produce()) break;
  },
  "delegate": async () => {
    for await (const value of (async function* () { yield* produce(); })());
  },
  "return before the start": () => produce().return(1),
  "fromAsync": () => Array.fromAsync([1, 2], async (value) => value),
};

(async () => {
  for (const [label, start] of Object.entries(cases)) await turns(label, start);
})();
