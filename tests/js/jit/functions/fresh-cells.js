// An object that was made here, and then reshaped by a call, is read only below the guard on its new shape.
const extra = Object.fromEntries(Array.from({ length: 12 }, (_, index) => ["k" + index, index]));
function readIfFilled(isFilled) {
  const object = {};
  if (isFilled) Object.assign(object, extra);
  let total = 0;
  for (let round = 0; round < 3; round++) if (isFilled) total += object.k0 + object.k11;
  return total;
}
let total = 0;
for (let round = 0; round < 2000; round++) total += readIfFilled(round & 1);
assertEqual(total, 33000);

// A store beyond a short array, on a path that is never taken with it, is no field of the cell that an exit makes.
function storeIf(array, isWanted) {
  if (isWanted) array[5] = 1;
}
function pairIfNegative(isWanted, number) {
  const pair = [number, number];
  storeIf(pair, isWanted);
  return number < 0 ? pair : null;
}
const long = Array(12).fill(0);
const opaquely = (callee, ...values) => Reflect.apply(callee, null, Object.assign(values));
for (let round = 0; round < 600; round++) opaquely(storeIf, long, round & 1);
for (let round = 0; round < 2000; round++) opaquely(pairIfNegative, 0, round);
const neighbours = Array.from({ length: 2000 }, (_, index) => [index, index]).filter((_, index) => index & 1);
for (let round = 0; round < 8; round++) {
  for (let index = 0; index < 20000; index++) long.junk = [index, index];
  assertEqual(String(opaquely(pairIfNegative, 0, -5)), "-5,-5");
}
assert(neighbours.every((pair, index) => pair[0] === 2 * index + 1 && pair[1] === pair[0]));
