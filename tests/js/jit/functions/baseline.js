// Baseline code guesses nothing, so no change of type makes it exit.
// flags: --jit=baseline --eager
// expect: units.baseline >= 1
// expect: units.optimized == 0
// expect: deoptimizations == 0
function twice(box) { return box.value + box.value; }
for (let i = 0; i < 1000; i++) assertEqual(twice({ value: i }), 2 * i);
const boxes = [{ value: "a" }, { pad: 0, value: 0.25 }, { get value() { return 2n; } }, {}];
assertEqual(boxes.map(twice), ["aa", 0.5, 4n, NaN]);
