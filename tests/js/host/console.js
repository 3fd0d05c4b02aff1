// The expected output is Node's.
console.log();
console.log("100%", "%s");
console.log("%% alone");
console.log("%% and %s, %s and %s", "one", 2);
console.log("%s %s %s %s %s", -0, 1n, null, Symbol("s"), { a: { b: 1 } }, "extra", { c: 1 });
console.log("%s", { toString: () => "own" });
console.log("%d %d %d %i %i %f %f", "0x10", 1.5, {}, "12.7px", 5n, "2.5e1x", Symbol());
console.log("%O %cstyled %x", { a: "b" }, "color: red");
const cycle = {};
cycle.self = cycle;
console.log("%j %j %j", { a: [1] }, undefined, cycle);
console.log(1, "%s", "two");
console.log("lone \ud800");

console.group("outer");
console.info("two\nlines");
console.group();
console.dir({ a: { b: { c: { d: "deep" } } } }, { depth: null });
console.groupEnd();
console.groupEnd();
console.groupEnd();

console.count();
console.count("x");
console.count();
console.countReset();
console.count();

const { log } = console;
log("detached");
