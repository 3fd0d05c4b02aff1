// https://nodejs.org/api/crypto.html: hashes and random numbers. There are no ciphers, signatures or keys.
'use strict';

const { defineLazily } = require('internal/lazy');
const { unsupported } = require('internal/unsupported');

function timingSafeEqual(one, other) {
  for (const [name, value] of [
    ['buf1', one],
    ['buf2', other],
  ]) {
    if (ArrayBuffer.isView(value) || binding('buffer').isAnyArrayBuffer(value)) continue;
    require('internal/validate').wrongType(name, ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], value);
  }
  if (one.byteLength === other.byteLength) return binding('crypto').areEqual(one, other);
  throw require('internal/errors').codedError(
    RangeError,
    'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH',
    'Input buffers must have the same byte length',
  );
}

const random = require('internal/crypto/random');

module.exports = {
  ...require('internal/crypto/hashes'),
  ...random,
  pseudoRandomBytes: random.randomBytes,
  timingSafeEqual,
  getCiphers: () => [],
  getCurves: () => [],
  getFips: () => 0,
  constants: {},
};

defineLazily(module.exports, 'internal/crypto/web', ['subtle', 'webcrypto']);

unsupported(
  'crypto',
  `Certificate Cipheriv Decipheriv DiffieHellman DiffieHellmanGroup ECDH KeyObject Sign Verify X509Certificate argon2
  argon2Sync checkPrime checkPrimeSync createCipheriv createDecipheriv createDiffieHellman createDiffieHellmanGroup
  createECDH createMac createPrivateKey createPublicKey createSecretKey createSign createVerify decapsulate
  diffieHellman encapsulate generateKey generateKeyPair generateKeyPairSync generateKeySync generatePrime
  generatePrimeSync
  getCipherInfo getDiffieHellman getMacs hkdf hkdfSync parsePKCS12 privateDecrypt privateEncrypt publicDecrypt
  publicEncrypt scrypt scryptSync secureHeapUsed setEngine setFips sign verify`,
  module.exports,
);
