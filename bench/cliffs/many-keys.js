// An object with 200,000 keys is filled, read, walked, copied and emptied.
const count = 200000;
const table = {};
let sum = 0;
for (let i = 0; i < count; i++) table["key" + i] = i;
for (let i = 0; i < count; i++) sum += table["key" + i];
for (let i = 0; i < count; i++) sum += table["key" + ((i * 7919) % count)];
for (let i = 0; i < count; i++) sum += "other" + i in table ? 1 : 0;
for (const key in table) sum += table[key];
sum += Object.keys({ ...table }).length + Object.keys(Object.assign({}, table)).length;
for (let i = 0; i < count; i++) delete table["key" + i];
console.log(sum + " " + Object.keys(table).length);
