// These zones changed their rules after ICU 72 was made.
const summer = Date.UTC(2024, 6, 15, 12), winter = Date.UTC(2025, 0, 15, 12), past = Date.UTC(2015, 6, 15, 12);
for (const timeZone of ['America/Mexico_City', 'Asia/Almaty', 'Africa/Cairo', 'America/Nuuk', 'Europe/Paris', '+05:30']) {
  const format = new Intl.DateTimeFormat('en-GB', { timeZone, timeStyle: 'short' });
  console.log(timeZone, [past, summer, winter, 8.64e15].map(format.format).join(' '));
}
