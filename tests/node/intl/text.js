const text = "Hi there, cafe\u0301 3.14! 👩‍👩‍👧🇩🇪\r\nNext? 今日は晴れ。";
for (const granularity of ["grapheme", "word", "sentence"]) {
  const segmenter = new Intl.Segmenter("en", { granularity });
  const segments = segmenter.segment(text);
  console.log(JSON.stringify([...segments].map(({ segment, index, isWordLike }) => [index, segment, isWordLike].join())));
  console.log([-1, 0, 14, 23, 24, text.length - 1, text.length].map((index) => segments.containing(index)?.index).join());

  // One segmenter serves several texts at once.
  const iterators = [segments, segmenter.segment("One two. Three."), segmenter.segment(""), segments].map((each) => each[Symbol.iterator]());
  for (let round = 0; round < 3; round++) console.log(JSON.stringify(iterators.map((each) => each.next().value?.segment)));
}

for (const [locale, options] of [["en"], ["en", { type: "disjunction" }], ["en", { type: "unit", style: "narrow" }], ["es"]]) {
  const format = new Intl.ListFormat(locale, options);
  console.log([[], ["a"], ["a", "isla"], new Set("abc")].map((list) => format.format(list)).join(" | "));
}
console.log(JSON.stringify(new Intl.ListFormat("en").formatToParts(["one", "two", "three"])));
