// The sieve of Eratosthenes. Try it with --stats twice: the second run compiles nothing.
function countPrimes(limit) {
  const isComposite = new Uint8Array(limit);
  let count = 0;
  for (let i = 2; i < limit; i++) {
    if (isComposite[i]) continue;
    count++;
    for (let multiple = i + i; multiple < limit; multiple += i) isComposite[multiple] = 1;
  }
  return count;
}

const limit = Number(process.argv[2] ?? 1e6);
console.log(`There are ${countPrimes(limit)} primes below ${limit}.`);
