// What a generator holds across a yield survives other calls and collections, on every path back into it.
function churn(depth) {
  return depth === 0 ? Array.from({ length: 50 }, (_, index) => ({ index })).length : churn(depth - 1) + 0.5;
}

function* juggle(first, ...rest) {
  const seen = [first];
  let onlyInHandler = { name: "handler" };
  try {
    for (const item of rest) seen.push({ item }.item + (yield item) + arguments.length);
  } catch (error) {
    seen.push(onlyInHandler.name, error, yield "caught");
  } finally {
    seen.push([yield "cleaning", "a" + first]);
  }
  return seen;
}

function drive(generator, steps) {
  return steps.map(([method, value]) => (churn(20), generator[method](value).value));
}

assertEqual(drive(juggle(1, 2, 3), [["next"], ["next", 10], ["next", 20], ["next", "x"]]),
            [2, 3, "cleaning", [1, 15, 26, ["x", "a1"]]]);
assertEqual(drive(juggle(1, 2), [["next"], ["throw", "e"], ["next", "y"], ["next", "z"]]),
            [2, "caught", "cleaning", [1, "handler", "e", "y", ["z", "a1"]]]);
assertEqual(drive(juggle(1, 2), [["next"], ["return", 7], ["next"], ["next"]]), [2, "cleaning", 7, undefined]);

const reentrant = (function* () { yield reentrant.next(); })();
assertThrows(() => reentrant.next(), TypeError, "already running");
assert(reentrant.next().done);

function* nest(depth) {
  yield* depth === 0 ? ["bottom"] : nest(depth - 1);
}
assertEqual([...nest(100)], ["bottom"]);
assertThrows(() => [...nest(Infinity)], RangeError);
