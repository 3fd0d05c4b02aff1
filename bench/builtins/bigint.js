// 500 * SCALE rounds of word-sized arithmetic, and 5 * SCALE of arithmetic on numbers of a few thousand bits.
let hash = 14695981039346656037n;
for (let i = 0; i < 500 * SCALE; i++) hash = ((hash ^ BigInt(i & 255)) * 1099511628211n) & 0xffffffffffffffffn;

function power(base, exponent, modulus) {
  let result = 1n;
  for (; exponent > 0n; exponent >>= 1n) {
    if (exponent & 1n) result = (result * base) % modulus;
    base = (base * base) % modulus;
  }
  return result;
}

const prime = 2n ** 1279n - 1n;
let residue = 3n;
let digits = 0;
for (let i = 0; i < 5 * SCALE; i++) {
  residue = power(residue + BigInt(i), 65537n, prime);
  let factorial = 1n;
  for (let n = 2n; n < 200n; n++) factorial *= n;
  const text = (factorial / 7n + residue).toString();
  digits += text.length + Number(BigInt(text) % 10n);
}
console.log([hash, residue % 1000000007n, digits].join(" "));
