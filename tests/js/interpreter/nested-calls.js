// Calls that stay in the dispatch loop, deep enough to fill the frame stack and go on in the native one.

function chain(depth) {
  const own = { depth };
  const below = depth === 0 ? 0 : chain(depth - 1);
  return own.depth + below;
}
assertEqual(chain(9000), 9000 * 9001 / 2);

// An exception passes through each frame once, and leaves the stack as it was.
let finished = 0;
function unwind(depth) {
  try {
    if (depth === 0) throw "bottom";
    unwind(depth - 1);
  } finally {
    finished++;
  }
}
for (let round = 0; round < 3; round++) {
  let caught;
  try { unwind(7000); } catch (thrown) { caught = thrown; }
  assertEqual(caught, "bottom");
}
assertEqual(finished, 3 * 7001);

function reach() {
  let depth = 0;
  const descend = () => { depth++; descend(); };
  try { descend(); } catch (error) { assertEqual(error.name, "RangeError"); }
  return depth;
}
// Frames differ in size from tier to tier, but running out of stack must give all of it back.
for (let round = 0; round < 4; round++) assert(reach() > 3000);

function Returns(value) { this.own = true; return value; }
class Base { constructor() { this.target = new.target; } }
class Derived extends Base { constructor(value) { super(); return value; } }
function* counting(first) { yield first + arguments.length; }
for (let round = 0; round < 3; round++) {
  const other = {};
  assertEqual(new Returns(1).own, true);
  assertEqual(new Returns(other) === other, true);
  assertEqual(new Derived().target === Derived, true);
  assertEqual(new Derived(other) === other, true);
  assertEqual(counting(round, 0, 0).next().value, round + 3);
  Returns.prototype = { round };
  assertEqual(new Returns().round, round);
  assertEqual(new Returns() instanceof Returns, true);
}
