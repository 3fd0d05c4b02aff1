// These zones changed their rules after ICU 72 was made.
const summer = Date.UTC(2024, 6, 15, 12), winter = Date.UTC(2025, 0, 15, 12), past = Date.UTC(2015, 6, 15, 12);
for (const timeZone of ['America/Mexico_City', 'Asia/Almaty', 'Africa/Cairo', 'America/Nuuk', 'Europe/Paris', '+05:30']) {
  const format = new Intl.DateTimeFormat('en-GB', { timeZone, timeStyle: 'short' });
  console.log(timeZone, [past, summer, winter, 8.64e15].map(format.format).join(' '));
}

// Only one end of each range is under the new rules.
for (const timeZone of ['America/Mexico_City', 'Asia/Almaty']) {
  const format = new Intl.DateTimeFormat('en-GB', { timeZone, dateStyle: 'short', timeStyle: 'short' });
  for (const range of [[past, summer], [summer, past]]) {
    console.log(format.formatRangeToParts(...range).filter(({ type }) => type === 'hour').map(({ value }) => value));
  }
}
console.log(new Date(Date.UTC(1960, 6, 1, 12)).toLocaleTimeString('en-GB', { timeZone: 'Europe/Oslo' }));
