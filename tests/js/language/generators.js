const step = (result) => [result.value, result.done];

// A yield in the middle of an expression keeps all that was evaluated before it.
function* middle(a) { return [a, yield 1, { key: a, [yield 2]: `${a}${yield 3}` }.k, Math.max(a, yield 4, 0)]; }
const resumed = middle(5);
assertEqual([undefined, "x", "k", "y", 9].map((sent) => resumed.next(sent).value), [1, 2, 3, 4, [5, "x", "5y", 9]]);

// Parameters are bound by the call, and the body waits for `next`.
assertThrows(() => (function* ({ a }) {})(), TypeError);
assertEqual(step((function* () { assert(false); })().return(1)), [1, true]);

function* guarded() { try { yield "try"; } catch (error) { yield error; } finally { yield "finally"; } }
let generator = guarded();
assertEqual([generator.next(), generator.throw("thrown"), generator.return("result"), generator.next(), generator.next()].map(step),
  [["try", false], ["thrown", false], ["finally", false], ["result", true], [undefined, true]]);

generator = (function* () { generator.next(); })();
assertThrows(() => generator.next(), TypeError, "already running");
assertEqual(step(generator.next()), [undefined, true]);

// yield* forwards each kind of resumption, and hands on the inner results themselves.
generator = (function* () { return [yield* guarded()]; })();
assertEqual([generator.next(), generator.throw(1), generator.next(), generator.next()].map(step),
  [["try", false], [1, false], ["finally", false], [[undefined], true]]);
let closed = 0;
const result = { done: false };
const bare = { [Symbol.iterator]: () => ({ next: () => result, return: () => (closed++, {}) }) };
generator = (function* () { yield* bare; })();
assert(generator.next() === result);
assertThrows(() => generator.throw(1), TypeError, "'throw' method");

// A return that arrives inside a pattern closes the pattern's iterator.
generator = (function* () { const [a = yield] = bare; })();
generator.next();
assertEqual([step(generator.return(2)), closed], [[2, true], 2]);
