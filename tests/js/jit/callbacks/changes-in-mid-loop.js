// A callee that the loop can replace, by itself or through a call, is checked each time.
// flags: --jit=function --eager
// expect: open_points.fired >= 1
// expect: variants >= 1
const one = () => 1, ten = () => 10, half = () => 0.5;
function reassigned(callback, next) {
  let total = 0;
  for (let i = 0; i < 3000; i++) {
    if (i === 2000) callback = next;
    total += callback(i);
  }
  return total;
}
assertEqual([reassigned(one, ten), reassigned(ten, half), reassigned(half, one)], [12000, 20500, 2000]);

let current;
function captured() {
  let total = 0;
  for (let i = 0; i < 3000; i++) total += current(i);
  return total;
}
current = (i) => (i === 1999 && (current = ten), 1);
assertEqual(captured(), 12000);
current = (i) => (i === 1999 && (current = half), 2);
assertEqual(captured(), 4500);

function aliased(callback, next) {
  let total = 0;
  for (let i = 0; i < 3000; i++) {
    if (i === 2000) arguments[0] = next;
    total += callback(i);
  }
  return total;
}
assertEqual([aliased(one, ten), aliased(ten, half), aliased(half, one)], [12000, 20500, 2000]);
