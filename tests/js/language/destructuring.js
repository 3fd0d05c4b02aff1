{
  const { a, b: { c = "default" } = {}, ["d" + 1]: computed, 0: first, ...rest } = { a: 1, d1: 2, 0: 3, e: 4, 1: 5 };
  assertEqual([a, c, computed, first, Object.entries(rest)], [1, "default", 2, 3, [["1", 5], ["e", 4]]]);
}
{
  let a = 1, b = 2;
  [a, b] = [b, a];
  assertEqual([a, b], [2, 1]);
  let list = [1, 2];
  assertEqual([[list, b] = list, list, b], [[1, 2], 1, 2]);
  ({ a = b, b = a } = { b: null });
  assertEqual([a, b], [2, null]);
}

// For each element: its key, then its target, then its value, then its default.
const log = [];
const note = (name, value) => (log.push(name), value);
({ [note("key", "k")]: note("target", {}).x = note("default") } = { get k() { note("value"); } });
assertEqual(log, ["key", "target", "value", "default"]);

// An anonymous function takes the name of a plain target.
{
  let named, parenthesized;
  [named = () => {}, (parenthesized) = () => {}] = [];
  const { Class = class {} } = {};
  assertEqual([named.name, parenthesized.name, Class.name], ["named", "", "Class"]);
}

function parameters({ length }, [first = length, ...others] = "ab", ...[last]) { return [length, first, others, last]; }
assertEqual([parameters("xyz"), parameters([], [], 9), parameters.length], [[3, "a", ["b"], undefined], [0, 0, [], 9], 1]);
try { throw { code: 7 }; } catch ({ code }) { assertEqual(code, 7); }
for (const { length } in { four: 0 }) assertEqual(length, 4);
