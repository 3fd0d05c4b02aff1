// A function that has variants is handed what is no plain closure.
// flags: --jit=function --eager
// expect: variants >= 1
function sum(callback, count) {
  let total = 0;
  for (let i = 0; i < count; i++) total += callback(i);
  return total;
}
const double = (n) => 2 * n;
function usual() {
  assertEqual([sum((n) => n, 2000), sum(double, 2000), sum(() => 1, 2000)], [1999000, 3998000, 2000]);
}
usual();
assertEqual(sum(new Proxy(double, {}), 2000), 3998000);
assertEqual(sum(new Proxy(double, { apply: (target, self, [n]) => target(n) + 1 }), 2000), 4000000);
assertEqual(sum(double.bind(null, 4), 2000), 16000);
assertEqual(sum(Math.sign, 2000), 1999);
usual();

const { proxy, revoke } = Proxy.revocable((n) => (n === 1500 && revoke(), 1), {});
assertThrows(() => sum(proxy, 2000), TypeError, "revoked");
class Plain {}
for (let i = 0; i < 300; i++) assertThrows(() => sum(Plain, 1), TypeError, "new");
for (const callee of [undefined, null, 1, 0.5, "text", Symbol(), {}, [], new Proxy({}, {})]) {
  assertThrows(() => sum(callee, 1), TypeError, "not a function");
  assertEqual(sum(callee, 0), 0);
}
usual();
