// Making, taking apart, printing and parsing 300 * SCALE dates.
let fields = 0;
let printed = 0;
let drift = 0;
for (let i = 0; i < 300 * SCALE; i++) {
  const date = new Date(1990 + (i % 60), i % 12, 1 + (i % 28), i % 24, i % 60);
  fields += date.getFullYear() + date.getMonth() + date.getDate() + date.getDay() + date.getHours();
  date.setDate(date.getDate() + 45);
  date.setUTCMinutes(90);
  fields += date.getUTCMonth() + date.getTimezoneOffset();

  const iso = date.toISOString();
  const utc = date.toUTCString();
  printed += iso.length + utc.length + date.toDateString().length;
  drift += Date.parse(iso) - new Date(utc).getTime() + (Date.UTC(2000, 0, i) % 7);
}
console.log([fields, printed, drift].join(" "));
