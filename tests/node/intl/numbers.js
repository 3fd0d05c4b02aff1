const values = [0, -0, 1, -1.5, 2.5, 0.000123, 1234.5678, 98765432.1, NaN, -Infinity, 10n ** 25n, "0.10000000000000000001"];
for (const [locale, options] of [
  [undefined], ["de"], ["en-IN"], ["fr"], ["th-u-nu-thai"], ["en", { maximumFractionDigits: 20 }],
  ["en", { style: "percent", minimumFractionDigits: 1 }],
  ["en", { style: "currency", currency: "usd", currencySign: "accounting" }],
  ["de", { style: "currency", currency: "JPY", currencyDisplay: "name" }],
  ["en", { style: "unit", unit: "megabyte-per-second", unitDisplay: "long" }],
  ["en", { notation: "compact" }], ["en", { notation: "engineering", signDisplay: "exceptZero" }],
  ["en", { minimumIntegerDigits: 3, useGrouping: false, maximumFractionDigits: 0, roundingMode: "halfEven" }],
  ["en", { minimumFractionDigits: 2, maximumFractionDigits: 2, roundingIncrement: 25, trailingZeroDisplay: "stripIfInteger" }],
  ["en", { maximumSignificantDigits: 2, maximumFractionDigits: 1, roundingPriority: "lessPrecision" }],
]) {
  const format = new Intl.NumberFormat(locale, options);
  console.log(JSON.stringify(format.resolvedOptions()));
  console.log(values.map(format.format).join(" | "));
}
console.log((1234.5).toLocaleString(), 12345n.toLocaleString("de"), [1000, null, 2.5].toLocaleString("de", { minimumFractionDigits: 2 }));

const dollars = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
console.log(JSON.stringify(dollars.formatToParts(-1234.5)));
console.log(dollars.formatRange(3, 5), dollars.formatRange(3, 3.001));
console.log(JSON.stringify(dollars.formatRangeToParts(-3, 5000)));

for (const [locale, options] of [["en"], ["en", { type: "ordinal" }], ["en", { minimumFractionDigits: 1 }], ["pl"], ["ar"]]) {
  const rules = new Intl.PluralRules(locale, options);
  console.log([0, 1, 2, 3, 11, 22, 1.5, NaN].map((n) => rules.select(n)).join(), rules.selectRange(1, 5));
  console.log(JSON.stringify(rules.resolvedOptions()));
}
