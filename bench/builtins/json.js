// Writing and reading a document of 200 * SCALE records.
const records = [];
for (let i = 0; i < 200 * SCALE; i++) {
  records.push({
    id: i,
    name: `item "${i}"\n`,
    price: i * 0.37,
    inStock: i % 3 === 0,
    tags: ["new", "größe", String(i % 50)],
    size: { width: i % 640, height: i % 480, unit: null },
  });
}

const compact = JSON.stringify(records);
const indented = JSON.stringify(JSON.parse(compact), null, 2);
const filtered = JSON.stringify(JSON.parse(indented), (key, value) => (key === "tags" ? undefined : value));
const revived = JSON.parse(filtered, (key, value) => (key === "price" ? Math.round(value) : value));

let total = 0;
for (const record of revived) total += JSON.parse(JSON.stringify(record)).price;

console.log([compact.length, indented.length, filtered.length, total].join(" "));
