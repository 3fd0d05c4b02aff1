const parses = (source) => { try { return new Function(source), true; } catch (error) { return assert(error instanceof SyntaxError, source), false; } };

// An early error is found however deep it lies in functions that never run.
for (const source of ["let a; var a", "{ function* a() {} function a() {} }", "a: a: ;", "break", "a: { continue a }", "const a",
  "({ a = 1 })", "({ __proto__: 1, __proto__: 2 })", "[...a, b] = c", "([a]) = b", "a?.b = 1", "a?.`b`", "a ?? b || c", "-1 ** 2",
  "(a, a) => {}", "a\n=> {}", "async (a = await 1) => {}", "function* g(a = yield) {}", "function f(a = 1) { 'use strict' }",
  "function eval() { 'use strict' }", "'\\1'; 'use strict'", "class A { #a; #a }", "class A { m() { this.#b } }",
  "class A { a = arguments }", "class A { m() { super() } }", "class A { static { await } }", "for (let a = 1 of b);",
  "for (async of b);", "if (a) let [b] = c", "if (a) class A {}", "v\\u0061r a", "1_", "0_1", "1.5n", "/(/", "/a/gg", "`\\u`",
  "import.meta", "switch (a) { case 1: using b = c }", "try {} catch ([a]) { var a }"]) {
  assert(!parses(`() => { function never() { ${source} } }`), source);
}
for (const source of ["var let, yield, await, async, of, static, using", "({ a = 1 } = b)", "({ __proto__: a, __proto__: b } = c)",
  "{ function a() {} function a() {} }", "try {} catch (a) { var a }", "if (a) function f() {}", "for (var a = 1 in b);",
  "for (async of => 1; ;);", "for (using of of);", "let\nlet1", "async\nfunction f() {}", "do ; while (0) a", "a?.5:1", "a = b\n/c/g",
  "class A { get; set; static; async\nm() {} static static() {} }", "({ if: 1, v\\u0061r: 2 })", "tag`\\u`", "f() = 1",
  "<!-- comment\n--> comment", "var ünï, 𐐀, a\u200d", "'\u2028'"]) {
  assert(parses(source), source);
}

// The two halves of a dynamic function are each whole.
assertThrows(() => new Function("a) { /*", "*/"), SyntaxError);
assertThrows(() => new Function("", "}, function () {"), SyntaxError);

// A function is read again at its first call, and must mean what it meant in its place.
const lazy = (a = (b = () => `${{ c: "}" }.c}`) => b()) => function* () { yield /}/.source + a(); };
assertEqual([...lazy()()], ["}}"]);
for (var inHead = (key) => key, count = 0; count < 1; count++) assertEqual(inHead(1), 1);
assertEqual([0b11, 0o17, 017, 089, 1_0.0_1e1, 0x20000000000001, "\u{1F600}\101\
", `\r
`], [3, 15, 15, 89, 100.1, 2 ** 53, "\ud83d\ude00A", "\r\n"]);

// An array of small integers is read in one go, and any other falls back on the grammar.
assertEqual([[1, 20,
  0], [ 7 ], [1, 010], [1, 2147483648], [1, -0], [1, 2.5], [1,], [1, , 2], [1, 2n], [1, 1_0], [1 /* ] */, 2], [1, 2][1]],
  [Array.of(1, 20, 0), Array.of(7), Array.of(1, 8), Array.of(1, 2 ** 31), Array.of(1, -0), Array.of(1, 2.5), Array.of(1),
    Object.assign([], { 0: 1, 2: 2 }), Array.of(1, 2n), Array.of(1, 10), Array.of(1, 2), 2]);
for (const source of ["[1 2]", "[1, 2", "[1, 2] = a", "[[1]] = a", "([1]) => a"]) assert(!parses(source), source);

// Strings, comments and indentation are skipped in chunks, wherever they end and whatever is in them.
for (let length = 0; length < 40; length++) {
  const run = "x\t\0".repeat(14).slice(0, length);
  assertEqual([eval(`'${run}"\\n${run}é'`), eval(`1/*/${run}*/`), eval(`//${run}\u2028${" ".repeat(length)}2//${run}`)], [`${run}"\n${run}é`, 1, 2]);
  for (const source of [`'${run}`, `'${run}\n'`, `/*/${run}*`]) assertThrows(() => eval(source), SyntaxError);
}
