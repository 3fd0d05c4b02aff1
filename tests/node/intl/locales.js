function attempt(action) {
  try {
    console.log(JSON.stringify(action()));
  } catch (error) {
    console.log(error.name, error.message);
  }
}

for (const tags of [
  "EN-us", ["de-de-1996", "DE-DE-1996", "iw"], "zh-hant-tw", "sh", "en-u-nu-thai-ca-gregory-x-Private", "und-x-a", [],
  "en-t-DE-m0-din", "", "en_US", "en-", "de-1996-1996", "en-u-ca-u-nu", "x-a", "é", [1],
]) {
  attempt(() => Intl.getCanonicalLocales(tags));
}
attempt(() => Intl.NumberFormat.supportedLocalesOf(["de-AT", "zh-TW", "zxx", "sr-Latn-RS-u-nu-latn", "fr-XY"]));
attempt(() => ["zxx", "fr-XY", "zh-TW", "ja-u-nu-fullwide-ca-roc"].map((tag) => new Intl.NumberFormat(tag).resolvedOptions().locale));
attempt(() => new Intl.Collator("en", { usage: "other" }));
attempt(() => (1).toLocaleString("en", { style: "currency" }));
attempt(() => (1).toLocaleString("en", { maximumFractionDigits: 101 }));
attempt(() => new Date(0).toLocaleString("en", { timeZone: "Mars/Olympus" }));
attempt(() => new Date(0).toLocaleDateString("en", { timeStyle: "short" }));
attempt(() => new Intl.DateTimeFormat().format(NaN));
attempt(() => new Intl.ListFormat().format([1]));
