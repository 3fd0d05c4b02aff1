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

// Strings that grow and shrink at both ends, read at random moments, agree with lists of their characters.
let seed = 7;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
for (const letters of ["abcdefg", "abcdefghijklmnopqrstuvwxyz€"]) {
  const versions = [["", []]];
  for (let step = 0; step < 1500; step++) {
    let [string, list] = random(12) === 0 ? versions[random(versions.length)] : versions.at(-1);
    const piece = letters[random(letters.length)].repeat(random(20) === 0 ? 300 : 1 + random(3));
    const edit = list.length > 900 ? 5 : random(5);
    if (edit === 0 || edit === 2) (string = piece + string), (list = [...piece, ...list]);
    if (edit === 1 || edit === 2) (string += piece), (list = [...list, ...piece]);
    if (edit === 3) (string = string.slice(1) + piece), (list = [...list.slice(1), ...piece]);
    if (edit === 4) (string = piece + string.slice(0, -1)), (list = [...piece, ...list.slice(0, -1)]);
    if (edit === 5) (string = string.slice(200, -200)), (list = list.slice(200, -200));
    if (random(3) > 0) assertEqual(string[0], list[0]);
    if (random(30) === 0) assertEqual(Object.keys({ [string]: 1 }), [list.join("")]);
    versions.push([string, list]);
  }
  for (const [string, list] of versions) assertEqual(string, list.join(""));
}
