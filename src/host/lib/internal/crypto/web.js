// The global `crypto`. https://nodejs.org/api/webcrypto.html
'use strict';

const random = require('internal/crypto/random');
const { refusal } = require('internal/unsupported');

class SubtleCrypto {
  async digest(algorithm, data) {
    if (!ArrayBuffer.isView(data) && !binding('buffer').isAnyArrayBuffer(data)) {
      require('internal/validate').wrongType('data', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], data);
    }
    const name = `${algorithm?.name ?? algorithm}`;
    if (!/^sha(-1|3?-(256|384|512))$/i.test(name))
      throw new DOMException('Unrecognized algorithm name', 'NotSupportedError');
    return require('internal/crypto/hashes').hash(
      name,
      ArrayBuffer.isView(data) ? data : new Uint8Array(data),
      'buffer',
    ).buffer;
  }
}

for (const name of [
  'decrypt',
  'deriveBits',
  'deriveKey',
  'encrypt',
  'exportKey',
  'generateKey',
  'importKey',
  'sign',
  'unwrapKey',
  'verify',
  'wrapKey',
]) {
  SubtleCrypto.prototype[name] = () => Promise.reject(refusal(`crypto.subtle.${name}`));
}

const subtle = new SubtleCrypto();

class Crypto {
  get subtle() {
    return subtle;
  }

  getRandomValues(array) {
    return random.getRandomValues(array);
  }

  randomUUID() {
    return random.randomUUID();
  }
}

for (const Class of [Crypto, SubtleCrypto])
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });

const crypto = new Crypto();
module.exports = { Crypto, SubtleCrypto, crypto, subtle, webcrypto: crypto };
