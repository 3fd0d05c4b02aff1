// Strings that share a buffer never see each other's appends.
let text = "";
const prefixes = [];
for (let i = 0; i < 600; i++) {
  prefixes.push(text);
  text += i % 10;
}
const branches = prefixes.map((prefix) => prefix + "!");
assertEqual(text, "0123456789".repeat(60));
prefixes.forEach((prefix, i) => {
  assertEqual(prefix, text.slice(0, i));
  assertEqual(branches[i], text.slice(0, i) + "!");
});

const left = text + "L";
const right = text + "R";
const wide = left + "€";
assertEqual([left.at(-1), right.at(-1), wide.slice(-3), (wide + "é").slice(-3)], ["L", "R", "9L€", "L€é"]);
assertEqual((right + right).slice(599, 603), "9R01");

// A string that became a key can still be appended to.
const table = { [right]: 1 };
assertEqual([table[right + "x"], table[text + "R"]], [undefined, 1]);
assertEqual(Object.keys(table), [right]);

// A wide string with only Latin-1 in it is the same key as the narrow one.
const narrowed = ("€" + "k".repeat(40)).slice(1);
assertEqual({ ["k".repeat(40)]: 2 }[narrowed], 2);
assertEqual(new Map([[narrowed, 3]]).get("k".repeat(40)), 3);

// Ropes of any depth flatten, whichever way they lean.
let leaning = "x".repeat(2000);
for (let i = 0; i < 20000; i++) leaning = "(" + leaning + ")";
assertEqual([leaning.length, leaning.indexOf("x"), leaning.lastIndexOf("x")], [42000, 20000, 21999]);

assertThrows(() => {
  for (let doubled = "ab"; ; ) doubled += doubled;
}, RangeError);
assertThrows(() => "ab".repeat(2 ** 40), RangeError);
assertThrows(() => "".padEnd(2 ** 40), RangeError);
assertEqual(["".repeat(2 ** 40), "a".padEnd(2 ** 40, "")], ["", "a"]);
