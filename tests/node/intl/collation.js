const words = ["zebra", "Ärger", "apple", "Apple", "éclair", "eclair", "öl", "ol", "a10", "a9", "a09", "a-b", "ab", "_x", "ch", "d"];
const settings = [
  [undefined], ["en"], ["de"], ["sv"], ["cs"], ["da"], ["de-u-co-phonebk"], ["en-u-kn"], ["en", { numeric: true }],
  ["en", { caseFirst: "upper" }], ["en", { ignorePunctuation: true }], ["de", { usage: "search" }],
  ...["base", "accent", "case"].map((sensitivity) => ["en", { sensitivity }]),
];
for (const [locale, options] of settings) {
  console.log(locale, JSON.stringify(options), words.toSorted(new Intl.Collator(locale, options).compare).join(" "));
  console.log(words.map((word) => word.localeCompare("Apple", locale, options)).join(" "));
}
console.log(JSON.stringify(new Intl.Collator("de-u-kn-co-phonebk-kf-upper", { numeric: false }).resolvedOptions()));
console.log("\u212b".localeCompare("A\u030a"), "a\0b".localeCompare("ab"));

for (const locale of [undefined, "tr", "lt", "el", ["az", "en"]]) {
  console.log("Iİ ΟΔΟΣ Ì".toLocaleLowerCase(locale), "iı άι".toLocaleUpperCase(locale), "Ii".toLocaleUpperCase(locale));
}
