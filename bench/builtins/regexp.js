// Matching, replacing and splitting a log of 200 * SCALE lines.
const levels = ["INFO", "WARN", "debug", "ERROR"];
const lines = [];
for (let i = 0; i < 200 * SCALE; i++) {
  const date = `20${10 + (i % 20)}-0${1 + (i % 9)}-${10 + (i % 18)}`;
  lines.push(`${date} [${levels[i % 4]}] user${i % 331}@example.org GET /items/${i}?page=${i % 7} took ${i % 900}ms`);
}
const log = lines.join("\n");

let slow = 0;
const entry = /^(?<year>\d{4})-(\d\d)-(\d\d) \[(\w+)\] (\S+) .* took (?<time>\d+)ms$/;
for (const line of lines) if (Number(entry.exec(line).groups.time) > 450) slow++;

const problems = lines.filter((line) => /warn|error/i.test(line)).length;
const addresses = log.match(/[\w.]+@\w+(?:\.\w+)+/g).length;
const reordered = log.replace(/(\d+)-(\d+)-(\d+)/g, "$3/$2/$1");
const scaled = log.replace(/(?<=took )\d+/g, (time) => time * 1000);
const words = log.split(/[\s/?=]+/).length;

let pages = 0;
for (const match of log.matchAll(/page=(\d)/g)) pages += Number(match[1]);

let tokens = 0;
for (const token = /\p{L}+|\d+|[^]/uy; token.test(log); ) tokens++;

console.log([slow, problems, addresses, reordered.slice(0, 10), scaled.length, words, pages, tokens].join(" "));
