// A callback that is reached through call, apply or Reflect.apply gets variants too.
// flags: --jit=function --eager
// expect: variants >= 3
const self = { base: 1 };
function byCall(callback) {
  let total = 0;
  for (let i = 0; i < 2000; i++) total += callback.call(self, i);
  return total;
}
function byApply(callback) {
  let total = 0;
  for (let i = 0; i < 2000; i++) total += callback.apply(self, [i]);
  return total;
}
function byReflect(callback) {
  let total = 0;
  for (let i = 0; i < 2000; i++) total += Reflect.apply(callback, self, [i]);
  return total;
}
function base() { return this.base; }
function above(n) { return this.base + n; }
const both = (route) => assertEqual([route(base), route(above)], [2000, 2001000], route.name);
both(byCall);
both(byApply);
both(byReflect);

above.call = () => 2;
above.apply = () => 3;
assertEqual([byCall(above), byApply(above), byReflect(above)], [4000, 6000, 2001000]);
