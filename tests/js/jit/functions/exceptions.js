// Handlers and finally blocks see the values of the moment, whether the throw is here, inlined or in a built-in.
// flags: --jit=function --eager
// expect: units.optimized >= 3
// expect: deoptimizations < 300
function check(n) {
  if (n % 3 === 0) throw n;
  return n;
}
function attempt(n) {
  let stage = 0.5;
  try {
    stage += 1;
    check(n);
    stage += 2;
  } catch (thrown) {
    stage += thrown;
  } finally {
    stage *= 2;
  }
  return stage;
}
for (let i = 0; i < 1500; i++) assertEqual(attempt(i), i % 3 === 0 ? 3 + 2 * i : 7);

let cleanups = 0;
function leave(how) {
  for (let round = 0; round < 2; round++) {
    try {
      try {
        if (how === 0) return "returned";
        if (how === 1) break;
        if (how === 2) continue;
        throw "thrown";
      } finally {
        cleanups++;
        if (how === 4) return "overridden";
      }
    } catch (thrown) {
      return thrown;
    }
  }
  return "ended";
}
const ways = ["returned", "ended", "ended", "thrown", "overridden"];
for (let i = 0; i < 1000; i++) assertEqual(leave(i % 5), ways[i % 5]);
assertEqual(cleanups, 1200);

// This handler has never run when the function is compiled.
function parse(text) {
  let length = -1;
  try {
    length = text.length;
    return JSON.parse(text);
  } catch (error) {
    return `${error.name} ${length}`;
  }
}
for (let i = 0; i < 600; i++) assertEqual(parse("12"), 12);
assertEqual([parse("{{{"), parse(null), parse("7")], ["SyntaxError 3", "TypeError -1", 7]);
