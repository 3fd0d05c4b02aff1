assertEqual(["abc".at(-1), "abc".at(-4), "abc".at(Infinity), "abc".charAt(-1)], ["c", undefined, undefined, ""]);
assertEqual(["abc".charCodeAt(2 ** 32), "a😀".codePointAt(1), "a😀".codePointAt(2)], [NaN, 0x1f600, 0xde00]);
assertEqual(["abcdef".slice(-4, -1), "abcdef".substring(4, 1), "abcdef".substr(-2, Infinity)], ["cde", "bcd", "ef"]);
assertEqual(["5".padStart(4, "ab"), "5".padEnd(3, "€uro"), "\ufeff\xa0 a \u2028".trim()], ["aba5", "5€u", "a"]);
assertEqual([..."a😀\ud800b"], ["a", "😀", "\ud800", "b"]);
assertEqual(["\udc00😀\ud800".toWellFormed(), "😀".isWellFormed()], ["\ufffd😀\ufffd", true]);
assertEqual("x".link('a"b'), '<a href="a&quot;b">x</a>');
assertThrows(() => "a".startsWith(/a/), TypeError);

// Searches with a false start at every position, at each width.
for (const [a, b] of ["ab", "a€", "αβ"]) {
  const pattern = a.repeat(300) + b + a.repeat(300);
  const text = a.repeat(5000) + b + a.repeat(5000);
  assertEqual([text.indexOf(pattern), text.lastIndexOf(pattern)], [4700, 4700]);
  assertEqual([text.indexOf(pattern, 4701), text.lastIndexOf(pattern, 4699)], [-1, -1]);
}
assertEqual(["¬".indexOf("€"), "abc".indexOf("", 9), "abc".lastIndexOf("", NaN)], [-1, 3, 3]);

assertEqual(["Straße ÿ".toUpperCase(), "ΟΔΟΣ İ".toLowerCase(), "@AZ[`az{".toLowerCase()], ["STRASSE Ÿ", "οδος i̇", "@az[`az{"]);
assertEqual(["é".normalize("NFD"), "e\u0301".normalize(), "½".normalize("NFKC")], ["e\u0301", "é", "1⁄2"]);

// An ignorable character in front takes the comparison off its ASCII path, which must agree with the general one.
for (let i = 0; i < 128; i++) {
  for (let j = i % 3; j < 128; j += 3) {
    const [x, y] = [String.fromCharCode(i), String.fromCharCode(j)];
    assertEqual(x.localeCompare(y), ("\x01" + x).localeCompare(y), `${i} against ${j}`);
  }
}
assertEqual(["b", "Ab", "é", "ab", "a", "f", "aB"].sort((x, y) => x.localeCompare(y)), ["a", "ab", "aB", "Ab", "b", "é", "f"]);
assertEqual("e\u0301".localeCompare("é"), 0);

assertEqual(encodeURIComponent("a/é😀"), "a%2F%C3%A9%F0%9F%98%80");
assertEqual(decodeURI("%2f%C3%A9%F0%9F%98%80"), "%2fé😀");
for (const bad of ["%", "%C3", "%C0%80", "%ED%A0%80", "%80", "%F4%90%80%80", "%C3xA9"]) {
  assertThrows(() => decodeURIComponent(bad), URIError);
}
assertEqual([escape("é€+"), unescape("%E9%u20ac%u12%")], ["%E9%u20AC+", "é€%u12%"]);
