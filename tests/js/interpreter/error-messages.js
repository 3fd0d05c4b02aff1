const config = { nested: {} };
assertThrows(() => config.load(), TypeError, "config.load is not a function");
assertThrows(() => config
    .nested
    .load(), TypeError, "config.nested.load is not a function");
assertThrows(() => new config.nested(), TypeError, "config.nested is not a constructor");
assertThrows(() => config.missing.x, TypeError, "Cannot read properties of undefined (reading 'x')");
assertThrows(() => null[1], TypeError, "Cannot read properties of null (reading '1')");
assertThrows(() => { config.missing.x = 1; }, TypeError, "Cannot set properties of undefined (setting 'x')");
assertThrows(() => { for (const _ of config.nested); }, TypeError, "config.nested is not iterable");
assertThrows(() => { using held = config.nested; }, TypeError, "config.nested is not disposable");
(async () => { for await (const _ of config.nested); })().then(() => assert(false), (error) => {
  assertEqual(error.message, "config.nested is not async iterable");
});
assertThrows(() => [...config], TypeError, "config is not iterable");
assertThrows(() => { const { a } = config.missing; }, TypeError, "Cannot destructure property 'a' of 'config.missing' as it is undefined");
assertThrows(() => { const {} = config.missing; }, TypeError, "Cannot destructure 'config.missing' as it is undefined");
assertThrows(() => { const { db: { port } } = config; }, TypeError, "Cannot destructure property 'port' of 'db'");
assertThrows(() => (0, config.load)(), TypeError, "(0, config.load) is not a function");
assertThrows(() => config.nested?.(), TypeError, "config.nested is not a function");
assertThrows(() => config.load`text`, TypeError, "config.load is not a function");
assertThrows(() => { const key = "hits"; config.counts[key]++; }, TypeError, "properties of undefined (reading 'hits')");
assertThrows(() => new (class Shape extends null {}), TypeError, "Super constructor null of Shape is not a constructor");
assertThrows(() => "x" in 1, TypeError, "Cannot use 'in' operator to search for 'x' in 1");
assertThrows(() => { class Shape {} Shape(); }, TypeError, "Class constructor Shape cannot be invoked without 'new'");

function runaway() { return runaway() + 1; }
assertThrows(runaway, RangeError, "Maximum call stack size exceeded");
const depth = n => n === 0 ? 0 : depth(n - 1) + 1;
assertEqual(depth(10000), 10000);
