const crypto = require('crypto');
const { report, reportAsync } = require('../fixtures/outcomes');

const distinct = (count, make) => [...new Set(Array.from({ length: count }, make))];
const isFilled = (array) => Array.from(array, (element) => element !== 0n);
report(
  () => [crypto.randomBytes(0), crypto.randomBytes(5).length, distinct(50, () => crypto.randomBytes(16).toString('hex')).length],
  () => crypto.randomBytes(-1),
  () => isFilled(crypto.randomFillSync(new BigUint64Array(4), 1, 2)),
  () => crypto.randomFillSync(Buffer.alloc(2), 1, 2),
  () => distinct(400, () => crypto.randomInt(-1, 3)).sort(),
  () => crypto.randomInt(0),
  () => crypto.randomInt(1.5),
  () => crypto.randomInt(0, 2 ** 49),
  () => distinct(200, () => crypto.randomUUID()).filter((id) => /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(id)).length,
  () => Math.abs(parseInt(crypto.randomUUIDv7().replace('-', '').slice(0, 12), 16) - Date.now()) < 60000,
  () => [isFilled(globalThis.crypto.getRandomValues(new BigInt64Array(2))), globalThis.crypto === crypto.webcrypto],
  () => crypto.getRandomValues(new Float32Array(1)),
  () => crypto.getRandomValues(new Uint8Array(65537)),
);
reportAsync(
  () => new Promise((resolve) => crypto.randomBytes(3, (error, bytes) => resolve([error, bytes.length]))),
  () => new Promise((resolve) => crypto.randomFill(new BigUint64Array(2), 1, (error, array) => resolve(isFilled(array)))),
);
