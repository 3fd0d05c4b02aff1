const date = new Date(Date.UTC(2020, 6, 4, 0, 5, 9, 87));
console.log(date.toLocaleString(), "|", date.toLocaleDateString(), "|", date.toLocaleTimeString());
console.log(date.toLocaleDateString("de", { hour: "numeric" }), "|", date.toLocaleTimeString("en-GB", { month: "long" }));
console.log(new Date(NaN).toLocaleString("not a locale"), new Date(Date.UTC(1500, 0, 1)).toLocaleDateString());

for (const [locale, options] of [
  [undefined], ["de"], ["ja"], ["sv"], ["en-u-ca-japanese"], ["en-u-nu-arab"],
  ["en", { dateStyle: "full", timeStyle: "long", timeZone: "America/New_York" }],
  ["en", { timeStyle: "medium", hour12: false }], ["de", { timeStyle: "short", hour12: true }],
  ["en-u-hc-h11", { hour: "numeric" }], ["en", { hour: "2-digit", minute: "2-digit", hourCycle: "h24" }],
  ["fr", { weekday: "long", year: "2-digit", month: "short", day: "2-digit" }],
  ["en", { minute: "2-digit", second: "2-digit", fractionalSecondDigits: 2 }],
  ["en", { hour: "numeric", dayPeriod: "long", timeZone: "asia/tokyo" }],
  ["en", { era: "short", timeZoneName: "longOffset", timeZone: "-0330" }],
  ["en", { timeZoneName: "shortGeneric", timeZone: "America/Los_Angeles" }],
]) {
  const format = new Intl.DateTimeFormat(locale, options);
  console.log(format.format(date), JSON.stringify(format.resolvedOptions()));
}

const medium = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short", timeZone: "Asia/Tokyo" });
console.log(JSON.stringify(medium.formatToParts(date)));
for (const later of [0, 5 * 3600e3, 400 * 86400e3]) console.log(medium.formatRange(date, +date + later));
console.log(JSON.stringify(medium.formatRangeToParts(date, +date + 3600e3)));

for (const [locale, options] of [["en"], ["en", { numeric: "auto" }], ["de", { style: "short" }]]) {
  const format = new Intl.RelativeTimeFormat(locale, options);
  console.log([[-1, "day"], [0, "years"], [-0, "hour"], [1234.5, "minutes"]].map((pair) => format.format(...pair)).join(" | "));
}
console.log(JSON.stringify(new Intl.RelativeTimeFormat("en").formatToParts(-1234.5, "weeks")));
