// These hold in any time zone.
const utc = (text) => new Date(text).toJSON();
assertEqual(utc("2031-03-09t07:05:01.5+0530"), "2031-03-09T01:35:01.500Z");
assertEqual(utc("Sunday, 9-Mar-31 7:05:01.25 pm PST"), "2031-03-10T03:05:01.250Z");
assertEqual(utc("12/31/99 12:00 AM UTC+1"), "1999-12-30T23:00:00.000Z");
assertEqual(utc("due (some (nested) note) 2031.3.9 07:05 GMT-03:30"), "2031-03-09T10:35:00.000Z");
for (const text of ["-000000-01-01T00:00:00Z", "2031-03-09T07", "2031-03-09T24:00:01Z", "Mar 9 2031 13:00 PM", "Mar 9 2031 soon", "1/2/3/4", "+275760-09-13T00:00:00.001Z"]) {
  assertEqual(Date.parse(text), NaN, text);
}
assertEqual(Date.parse("March 2031"), new Date(2031, 2, 1).getTime());

assertEqual(new Date(-8.64e15).toISOString(), "-271821-04-20T00:00:00.000Z");
assertEqual(new Date(8.64e15).toUTCString(), "Sat, 13 Sep 275760 00:00:00 GMT");
assertEqual(new Date(2031, 2, 9, 0, 5, 1).toLocaleString().replace(/\s/g, " "), "3/9/2031, 12:05:01 AM");

// Fields and texts lead back to the same moment, around leap days and far from the epoch.
let seed = 7;
for (let i = 0; i < 300; i++) {
  seed = (Math.imul(seed, 1103515245) + 12345) >>> 0;
  const date = new Date((seed - 2 ** 31) * (i % 2 === 0 ? 1000 : 4e6));
  const rebuilt = new Date(0);
  rebuilt.setUTCFullYear(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate());
  rebuilt.setUTCHours(date.getUTCHours(), date.getUTCMinutes(), date.getUTCSeconds());
  assertEqual([+rebuilt, Date.parse(date.toISOString())], [+date, +date]);
}
assertEqual([1900, 2000, 2100, 2400].map((year) => new Date(Date.UTC(year, 1, 29)).getUTCMonth()), [2, 1, 2, 1]);
for (const iso of ["0020-05-06T00:00:00.000Z", "-000001-05-06T00:00:00.000Z"]) {
  assertEqual(utc(new Date(iso).toUTCString()), iso);
}
