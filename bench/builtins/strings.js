// Building, searching, cutting and converting a text of 2,000 * SCALE words.
const count = 2000 * SCALE;
const stems = ["trace", "Guard", "loop", "exit", "shape", "café", "branch", "tree"];

let text = "";
for (let i = 0; i < count; i++) text += stems[i % stems.length] + (i % 97) + (i % 12 === 11 ? "\n" : " ");

let hash = 0;
for (let i = 0; i < text.length; i++) hash = (hash * 31 + text.charCodeAt(i)) | 0;

let found = 0;
for (let at = text.indexOf("loop"); at >= 0; at = text.indexOf("loop", at + 1)) found++;

const lines = text.split("\n").map((line) =>
  line
    .trim()
    .split(" ")
    .filter((word) => !word.startsWith("exit") && !word.endsWith("7"))
    .map((word) => word.slice(0, 1).toUpperCase() + word.substring(1).toLowerCase().padEnd(8, "."))
    .join(","),
);
const table = lines.join(";").replaceAll("..", "_");

let accents = 0;
for (const character of table) if (character > "z") accents++;

// Consuming a string from the front must not copy the rest each time.
let pieces = 0;
for (let rest = text.slice(0, 5000 * SCALE); rest.length > 0; rest = rest.slice(500)) pieces++;

let total = 0;
for (let i = 0; i < count; i++) total += Number(`${i}.5`) + parseInt(i.toString(16), 16);

console.log([hash, found, table.length, accents, pieces, total].join(" "));
