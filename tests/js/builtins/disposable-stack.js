function chainOf(error) {
  return error instanceof SuppressedError ? [error.error, ...chainOf(error.suppressed)] : [error];
}
const fail = (reason) => {
  throw reason;
};

const stack = new DisposableStack();
stack.defer(() => fail("deferred"));
stack.adopt("adopted", fail);
stack.use({ [Symbol.dispose]: () => fail("used") });
const moved = stack.move();
assertThrows(() => stack.use(null), ReferenceError);
console.log(chainOf(assertThrows(() => moved.dispose())).join(" "));

const later = new AsyncDisposableStack();
later.use(null);
later.use({ [Symbol.dispose]: () => fail("sync") });
later.defer(async () => fail(await "async"));
later.disposeAsync().catch((error) => console.log(chainOf(error).join(" "), later.disposed));
