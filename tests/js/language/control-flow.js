const log = [];
const logged = (action) => (log.length = 0, log.push(action()), log.join(" "));

// Every way out of a `try` runs each finalizer on its way, and then goes on where it was going.
function leave(how) {
  outer: for (const turn of [1, 2]) {
    try {
      try {
        if (turn === 2) break;
        if (how === "continue") continue outer;
        if (how === "break") break outer;
        if (how === "return") return "returned";
        if (how === "throw") throw "thrown";
      } finally {
        log.push("inner");
      }
      log.push("after");
    } catch (error) {
      log.push(error);
    } finally {
      log.push("outer");
    }
  }
  return "end";
}
assertEqual(["normal", "continue", "break", "return", "throw"].map((how) => logged(() => leave(how))), [
  "inner after outer inner outer end", "inner outer inner outer end", "inner outer end", "inner outer returned",
  "inner thrown outer inner outer end"]);
assertEqual((() => { let a = 1; try { return a; } finally { a = 2; } })(), 1);
assertEqual((() => { try { return 1; } finally { do try { return 2; } finally { break; } while (false); } })(), 1);

// An iterator is closed when it is left early, unless it is what failed.
function counting(length, onReturn = () => ({})) {
  let count = 0;
  return {
    [Symbol.iterator]() { return this; },
    next() { if (length < 0) throw "broken"; return { done: count >= length, value: count++ }; },
    return() { log.push("closed"); return onReturn(); },
  };
}
const caught = (action) => logged(() => { try { return action(); } catch (error) { return error.name ?? error; } });
const refuse = () => { throw "refused"; };
assertEqual(caught(() => { for (const _ of counting(2)); return "end"; }), "end");
assertEqual(caught(() => { a: for (const _ of [1]) for (const _ of counting(2)) continue a; return "end"; }), "closed end");
assertEqual(caught(() => { for (const _ of counting(2, refuse)) throw "body"; }), "closed body");
assertEqual(caught(() => { for (const _ of counting(2, refuse)) try { return; } catch { return "wrong"; } }), "closed refused");
assertEqual(caught(() => { for (const _ of counting(2, () => 1)) break; }), "closed TypeError");
assertEqual(caught(() => { for (const _ of counting(-1)); }), "broken");
assertEqual(caught(() => { const [a, , b] = counting(5); return a + b; }), "closed 2");
assertEqual(caught(() => { const [a, b, c = "default"] = counting(2); return c; }), "default");
assertEqual(caught(() => { const [a, ...rest] = counting(3); return rest.length; }), "2");
assertEqual(caught(() => { const [[a]] = counting(3); }), "closed TypeError");
assertEqual(caught(() => { const [a = 1] = counting(-1); }), "broken");

// The value of a statement, which only eval shows.
for (const [source, value] of [["1; var a = 2", 1], ["1; if (false) 2", undefined], ["1; {}", 1], ["do { 2; continue } while (0)", 2],
  ["try { 1 } finally { 2 }", 1], ["a: try { 1 } finally { 2; break a }", 2], ["try { 1; throw 0 } catch {}", undefined],
  ["1; for (const a of []);", undefined], ["switch (1) { case 1: 5; case 2: break }", 5], ["1; function f() {}", 1]]) {
  assertEqual((() => eval(source))(), value, source);
}
