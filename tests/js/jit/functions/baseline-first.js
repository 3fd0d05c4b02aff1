// With --baseline-first, a function goes through all three tiers.
// flags: --jit=function --baseline-first
// expect: units.baseline >= 1
// expect: units.optimized >= 1
function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
assertEqual(fibonacci(22), 17711);
