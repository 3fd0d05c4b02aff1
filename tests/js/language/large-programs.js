// Nesting past what the stack holds is a RangeError. Length alone is no limit.
const DEEP = 200000, LONG = 20000;
const list = (make, separator) => Array.from({ length: LONG }, (_, i) => make(i)).join(separator);

for (const [open, middle, close] of [["(", "1", ")"], ["[", "", "]"], ["({a:", "1", "})"], ["{", "", "}"], ["function f(){", "", "}"],
  ["a=>", "1", ""], ["(a=", "1", ")=>1"], ["(class{a=", "1", "})"], ["!", "a", ""], ["a=", "1", ""], ["a**", "1", ""], ["new ", "a", ""],
  ["`${", "1", "}`"], ["if(a)", ";", ""], ["try{", "", "}finally{}"], ["", "a", ".a"], ["", "a", "()"]]) {
  assertThrows(() => eval(open.repeat(DEEP) + middle + close.repeat(DEEP)), RangeError);
}
assertThrows(() => eval(`Math.max(${"0,".repeat(70000)})`), RangeError, "Too many arguments");

const run = (body) => new Function("one", body)(1);
assertEqual(run(`return ${list(() => "one", "+")}`), LONG);
assertEqual(run(`return ${list(() => "!one", "||")} || "last"`), "last");
assertEqual(run(`${list(() => "if (!one) return 0", "; else ")}; else return "last"`), "last");
assertEqual(run(`switch (one * ${LONG - 1}) { ${list((i) => `case ${i}: return ${i}`, ";")} }`), LONG - 1);
assertEqual(run(`return [${list(() => "one", ",")}].length`), LONG);
assertEqual(run(`${list((i) => `let v${i} = ${i}`, ";")}; v${LONG - 1}++; return v1 + v${LONG - 1}`), LONG + 1);
assertEqual(run(`let sum = 0; ${list(() => "try { throw one } catch (e) { sum += e }", "")} return sum`), LONG);

// Arrow parameters are read twice, which must not compound.
assertEqual(typeof eval("(a = ".repeat(100) + "1" + ") => a".repeat(100)), "function");
