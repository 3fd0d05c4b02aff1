// What is huge, deep or heavily shared is shown, compared and cloned without running out of time, memory or stack.
'use strict';
const { inspect, isDeepStrictEqual } = require('util');
const chain = (length) => { let node = null; while (length-- > 0) node = { node }; return node; };
console.log(new Array(4e9), Object.assign([], { 3e9: 1 }), inspect(new Array(1e6).fill(0)).length);
for (const action of [(value) => inspect(value, { depth: null }), structuredClone, (value) => isDeepStrictEqual(value, chain(2e5))]) {
  let survived = true;
  try { action(chain(2e5)); } catch (error) { survived = error instanceof RangeError; }
  console.log(survived);
}
let shared = [];
for (let i = 0; i < 100; i++) shared = [shared, shared];
const copy = structuredClone(shared);
console.log(copy[0] === copy[1], shared);
const shrinking = Array.from({ length: 3 }, () => ({ [inspect.custom]: () => String((shrinking.length = 0)) }));
console.log(inspect(shrinking).length > 0);
