// Array.isArray and `typeof` are done in line, and stay right for what the first calls never saw.
// flags: --jit=function --eager
// expect: units.optimized >= 1
const describe = (value) => (Array.isArray(value) ? "array" : typeof value === "function" ? "function" : "other");
const ofFreshClosure = (n) => describe(() => n) + (typeof (() => n) === "object");
const usual = [[], "text", 1.5, null, {}, describe];
for (let i = 0; i < 6000; i++) {
  assertEqual(describe(usual[i % 6]), i % 6 === 0 ? "array" : i % 6 === 5 ? "function" : "other");
  assertEqual(ofFreshClosure(i), "functionfalse");
}
const { proxy, revoke } = Proxy.revocable([], {});
assertEqual([proxy, new (class extends Array {})(), new Uint8Array(1)].map(describe), ["array", "array", "other"]);
revoke();
assertThrows(() => describe(proxy), TypeError);
