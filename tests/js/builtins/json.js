// Objects that resemble earlier ones, so that the parser's guesses about their keys go wrong in every way.
const lookalikes =
  '[{"a":1,"b":2},{"a":1,"b":2},{"a":1},{"a":1,"b":2,"c":3},{"a":1,"bb":2},{"b":2,"a":1},{"a":1,"":2},' +
  '{"a\\"":1},{"a\\"":1},{"a\\\\":1},{"0":1,"a":2},{"a":{"a":{"a":[]}}},{"__proto__":1},{"é":1,"€":2},{}]';
for (const source of [lookalikes, lookalikes.replace("€", "e"), lookalikes]) {
  assertEqual(JSON.stringify(JSON.parse(source)), source);
}
assertEqual(JSON.stringify(JSON.parse('[{"a":1,"b":2},{"\\u0061":1,"a":2,"b":3}]')), '[{"a":1,"b":2},{"a":2,"b":3}]');
for (const count of [28, 29, 30, 32, 33, 36, 37, 64, 129, 300]) {
  const object = Object.fromEntries(Array.from({ length: count }, (_, i) => ["k" + i, "v" + i]));
  const [, copy] = JSON.parse(JSON.stringify([object, object]));
  for (const target of [object, copy]) for (let i = 0; i < 9; i++) target["more" + i] = [i];
  assertEqual(Object.entries(copy), Object.entries(object));
}

assertEqual(JSON.parse(" [-0, 1E2, 2147483648, 12345678901234567890, 0.1] "), [-0, 100, 2 ** 31, 12345678901234567890, 0.1]);
for (const bad of ["", "01", "-", "1.", "1e", "[1,]", '{"a":1,}', '{"a"":1}', '"\n"', '"\\x"', '"\\u12"', "nul", "1\0", '"a']) {
  assertThrows(() => JSON.parse(bad), SyntaxError);
}
assertThrows(() => JSON.parse('{\n "a": x}'), SyntaxError, "position 8 (line 2 column 7)");
assertThrows(() => JSON.parse("\ufeff{}"), SyntaxError, "byte order mark");
assertThrows(() => JSON.parse("[".repeat(1e6)), RangeError);

// A character that needs an escape is found at every position of every short length.
for (let length = 1; length < 20; length++) {
  for (let at = 0; at < length; at++) {
    for (const [raw, escaped] of [['"', '\\"'], ["\\", "\\\\"], ["\x1f", "\\u001f"], ["\ud800", "\\ud800"], ["¢", "¢"]]) {
      const around = (middle) => "!".repeat(at) + middle + " ".repeat(length - at - 1);
      assertEqual(JSON.stringify(around(raw)), `"${around(escaped)}"`);
      assertEqual(JSON.parse(`"${around(escaped)}"`), around(raw));
    }
  }
}

assertEqual(JSON.stringify({ a: [], b: { c: undefined }, d: [, () => {}] }, null, 1), '{\n "a": [],\n "b": {},\n "d": [\n  null,\n  null\n ]\n}');
assertEqual(JSON.stringify({ 1: 1, a: 2, b: 3 }, ["b", 1, "b"]), '{"b":3,"1":1}');
const changing = { a: { toJSON: () => (delete changing.b, (changing.c = 4), (changing.d = 5)) }, b: 2, c: 3 };
assertEqual(JSON.stringify(changing), '{"a":5,"c":4}');
for (const depth of [1, 100]) {
  const chain = Array.from({ length: depth + 1 }, () => ({}));
  chain.forEach((link, i) => (link.next = chain[Math.min(i + 1, depth)]));
  assertThrows(() => JSON.stringify(chain[0]), TypeError, "circular");
}

const sources = [];
JSON.parse('{"a":1.0,"b":["\\u0041", 2],"a":1e0}', function (key, value, context) {
  if (key === "0") this[1] = 3;
  sources.push(context.source);
  return value;
});
assertEqual(sources, ["1e0", '"\\u0041"', undefined, undefined, undefined]);
for (const reviver of [
  (...rest) => rest[2].source,
  (key, value = 0, { source } = {}) => source,
  function () { return arguments[2].source; },
  function () { return eval("arguments[2].source"); },
  ((bound, key, value, context) => context.source).bind(null, 0),
]) {
  assertEqual(JSON.parse("1.50", reviver), "1.50");
}
assertEqual(JSON.stringify([JSON.rawJSON("1e1000")]), "[1e1000]");
