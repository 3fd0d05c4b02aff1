const resource = (name, fails) => ({ [Symbol.dispose]() { console.log("dispose", name); if (fails) throw name; } });
const asyncResource = (name) => ({ async [Symbol.asyncDispose]() { await null; console.log("await dispose", name); } });

// In reverse order, after the value to return has been computed.
console.log((() => { using a = resource("a"), none = null, b = resource("b"); return console.log("body"), "result"; })());
for (using each of [resource("first"), resource("second"), resource("never")]) if (each.stop ??= globalThis.seen) break; else globalThis.seen = true;

// Each later error wraps the one before.
try {
  using a = resource("outer", true);
  using b = resource("inner", true);
  throw "body";
} catch (error) {
  console.log(error.name, error.error, error.suppressed.error, error.suppressed.suppressed);
}
assertThrows(() => { using a = resource("before the bad one"), b = {}; }, TypeError);

const generator = (function* () { using held = resource("held"); yield; })();
generator.next();
generator.return();

(async () => {
  {
    await using a = asyncResource("a"), b = resource("b");
    using c = resource("c");
  }
  console.log("done");
})();
