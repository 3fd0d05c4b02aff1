// 40,000 distinct patterns, each used once.
let found = 0;
for (let i = 0; i < 10000; i++) {
  found += new RegExp(`a${i}b`).test(`xxa${i}b`);
  found += new RegExp(`^(\\w+)-${i}\\s*(foo|bar)[a-z]*$`).test(`abc-${i} foox`);
  found += new RegExp(`\\bword${i}[a-f]+\\b`, "i").test(`a WORD${i}ab c`);
  found += new RegExp(`^(?:(?!\\.)[^/]*?\\/)*file${i}\\.(?:js|ts)x?$`).test(`src/lib/file${i}.jsx`);
}
console.log(String(found));
