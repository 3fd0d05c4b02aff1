// What a check proves is not assumed without it, whether the check is folded away or its user is hoisted.
function count(test, values) {
  return new Function("values", "for (var i = 0, n = 0; i < values.length; i++) { var v = values[i]; if (" + test + ") n++; } return n;")(values);
}
var halves = new Array(1000).fill(2.5).concat([NaN]), divisors = new Array(1000).fill(2).concat([0]);
assertEqual(count("(v = Math.floor(v)) !== v", halves), 1);
assertEqual(count("Math.abs(Math.round(v)) >= 0", halves), 1000);
assertEqual(count("(v = 6 % v) !== v", divisors), 1);
assertEqual(count("(v = 0 / v) !== v", divisors), 1);

class Derived extends Object {
  constructor(isEarly) {
    if (isEarly) super();
    let score = 0;
    for (let i = 0; i < 2000; i++) {
      try {
        if (typeof this === "object" && this) score++;
      } catch {
        score += 2;
      }
    }
    if (!isEarly) super();
    this.score = score;
  }
}
assertEqual([false, true, false, true, false].map(isEarly => new Derived(isEarly).score), [4000, 2000, 4000, 2000, 4000]);

// A guard from a branch that this call never takes is hoisted, fails, and must not change the result.
function sumIf(limit, point) {
  for (var i = 0, sum = 0; i < 20000; i++) sum += i % 4 < limit ? point.x : 1;
  return sum;
}
assertEqual([sumIf(2, { x: 3 }), sumIf(0, null), sumIf(0, 5), sumIf(4, { y: 0, x: 2 })], [40000, 20000, 20000, 40000]);
