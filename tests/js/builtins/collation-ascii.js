// ASCII text is ordered without ICU. A leading NUL, which collation ignores, sends the same text through ICU.
let seed = 1;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const printable = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
const alphabets = [printable, [..."aAbB0019 -"], [..."lL01\u0301\u00b7é٣½\0"]];
const word = (alphabet) => Array.from({ length: random(6) }, () => alphabet[random(alphabet.length)]).join("");

for (const [locale, options] of [
  ["en"], ["de"], ["en", { numeric: true }], ["en", { sensitivity: "base", numeric: true }],
  ["en", { sensitivity: "accent" }], ["en", { sensitivity: "case" }], ["en", { caseFirst: "lower" }],
]) {
  const { compare } = new Intl.Collator(locale, options);
  for (let round = 0; round < 1500; round++) {
    const alphabet = alphabets[round % alphabets.length];
    const prefix = word(alphabet), left = prefix + word(alphabet), right = prefix + word(alphabet);
    assertEqual(compare(left, right), compare("\0" + left, right), JSON.stringify([locale, options, left, right]));
  }
}

const sorted = printable.toSorted((a, b) => a.localeCompare(b));
assertEqual(sorted, printable.toSorted((a, b) => ("\0" + a).localeCompare(b)));
