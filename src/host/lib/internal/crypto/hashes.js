// Hash, Hmac and PBKDF2.
'use strict';

const native = binding('crypto');
const { encodingId } = require('internal/encodings');

const errors = () => require('internal/errors');
const validate = () => require('internal/validate');
const newBuffer = (size) => new (require('internal/buffer').PlainBuffer)(size);

// In the binding's order, with the size of the digest.
const NAMES = [
  'md5',
  'ripemd160',
  'sha1',
  'sha224',
  'sha256',
  'sha384',
  'sha512',
  'sha512-224',
  'sha512-256',
  'sha3-224',
  'sha3-256',
  'sha3-384',
  'sha3-512',
  'sm3',
];
const SIZES = [16, 20, 20, 28, 32, 48, 64, 28, 32, 28, 32, 48, 64, 32];

// -1 if there is none. OpenSSL has many spellings for each.
function algorithmOf(name, argument = 'algorithm') {
  const known = NAMES.indexOf(name);
  if (known >= 0) return known;
  validate().validateString(name, argument);
  const plain = name
    .toLowerCase()
    .replace(/^(rsa|ssl3)-|withrsa(encryption)?$/g, '')
    .replace('/', '-');
  if (/^(blake2|shake|keccak)/.test(plain)) throw require('internal/unsupported').refusal(`the hash ${name}`);
  return NAMES.indexOf(plain.replace(/^sha2?-/, 'sha').replace(/^(ripemd(-160)?|rmd160)$/, 'ripemd160'));
}

function digestAlgorithm(name, argument) {
  const algorithm = algorithmOf(name, argument);
  if (algorithm < 0) throw errors().codedError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${name}`);
  return algorithm;
}

function checkData(data, name) {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data))
    validate().wrongType(name, ['string', 'Buffer', 'TypedArray', 'DataView'], data);
}

function checkSecret(secret, name, ...alternatives) {
  if (typeof secret === 'string' || ArrayBuffer.isView(secret) || binding('buffer').isAnyArrayBuffer(secret)) return;
  validate().wrongType(name, ['string', 'ArrayBuffer', 'Buffer', 'TypedArray', 'DataView', ...alternatives], secret);
}

// What a binding takes to say how it should give a digest.
const outputFor = (algorithm, encoding) => (encoding ? encodingId(encoding) : undefined) ?? newBuffer(SIZES[algorithm]);

const kAlgorithm = Symbol('algorithm');
const kState = Symbol('state');
const kOptions = Symbol('options');

function stateOf(hash) {
  if (hash[kState] === undefined)
    throw errors().codedError(Error, 'ERR_CRYPTO_HASH_FINALIZED', 'Digest already called');
  return hash[kState];
}

// Both classes are Transform streams, but few programs use them so. Their common prototype therefore ends in a proxy,
// which loads `stream` when it is first asked for something.
const streamLike = {
  __proto__: new Proxy(
    {},
    {
      get: (target, key, receiver) => (key === 'then' ? undefined : Reflect.get(inheritFromTransform(), key, receiver)),
      has: (target, key) => key in inheritFromTransform(),
      getPrototypeOf: inheritFromTransform,
    },
  ),
};

function inheritFromTransform() {
  const { Transform } = require('stream');
  const define = (target, name, value) =>
    Object.defineProperty(target, name, { value, writable: true, enumerable: true, configurable: true });
  const states = ['_readableState', '_writableState'];
  for (const name of states) {
    Object.defineProperty(streamLike, name, {
      configurable: true,
      get() {
        if (this[kAlgorithm] === undefined) return undefined;
        for (const state of states) define(this, state, undefined);
        Transform.call(this, this[kOptions]);
        return this[name];
      },
      set(value) {
        define(this, name, value);
      },
    });
  }
  streamLike._transform = function (chunk, encoding, callback) {
    this.update(chunk, encoding);
    callback();
  };
  streamLike._flush = function (callback) {
    const copy = this.copy?.() ?? this;
    callback(null, copy.digest());
  };
  Object.setPrototypeOf(streamLike, Transform.prototype);
  return streamLike;
}

function checkOutputLength(algorithm, options) {
  if (options?.outputLength === undefined || options.outputLength === SIZES[algorithm]) return;
  validate().validateUint32(options.outputLength, 'options.outputLength');
  throw errors().codedError(
    Error,
    'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH',
    `${NAMES[algorithm]} has a digest of a fixed length`,
  );
}

class Hash {
  [kAlgorithm];
  [kState];
  [kOptions];

  constructor(name, options) {
    const isCopy = typeof name === 'object' && name?.[kAlgorithm] !== undefined;
    const algorithm = isCopy ? name[kAlgorithm] : algorithmOf(name);
    if (algorithm < 0) throw new Error('Digest method not supported');
    checkOutputLength(algorithm, options);
    this[kAlgorithm] = algorithm;
    this[kState] = isCopy ? native.copyHash(stateOf(name)) : native.createHash(algorithm);
    this[kOptions] = options;
  }

  copy(options) {
    return new Hash(this, options);
  }

  update(data, encoding) {
    checkData(data, 'data');
    native.updateHash(stateOf(this), data, encoding && encodingId(encoding));
    return this;
  }

  digest(encoding) {
    const digest = native.digestHash(stateOf(this), outputFor(this[kAlgorithm], encoding));
    this[kState] = undefined;
    return digest;
  }
}

class Hmac {
  [kAlgorithm];
  [kState];
  [kOptions];

  constructor(name, key, options) {
    const algorithm = digestAlgorithm(name, 'hmac');
    checkSecret(key, 'key', 'KeyObject', 'CryptoKey');
    this[kAlgorithm] = algorithm;
    this[kState] = native.createHmac(
      algorithm,
      typeof key === 'string' && options?.encoding ? Buffer.from(key, options.encoding) : key,
    );
    this[kOptions] = options;
  }

  update(data, encoding) {
    checkData(data, 'data');
    native.updateHmac(stateOf(this), data, encoding && encodingId(encoding));
    return this;
  }

  digest(encoding) {
    if (this[kState] === undefined) return encoding && encoding !== 'buffer' ? '' : newBuffer(0);
    const digest = native.digestHmac(this[kState], outputFor(this[kAlgorithm], encoding));
    this[kState] = undefined;
    return digest;
  }
}

Object.setPrototypeOf(Hash.prototype, streamLike);
Object.setPrototypeOf(Hmac.prototype, streamLike);

function hash(name, input, options = 'hex') {
  const algorithm = algorithmOf(name);
  checkData(input, 'input');
  const encoding = typeof options === 'object' ? (options?.outputEncoding ?? 'hex') : options;
  if (encoding !== 'buffer' && encodingId(encoding) === undefined) validate().wrongValue('outputEncoding', encoding);
  if (algorithm < 0) throw new Error(`Digest method ${name} is not supported`);
  if (typeof options === 'object') checkOutputLength(algorithm, options);
  return native.hashOnce(algorithm, input, outputFor(algorithm, encoding));
}

function deriveKey(password, salt, iterations, size, name, callback) {
  validate().validateString(name, 'digest');
  checkSecret(password, 'password');
  checkSecret(salt, 'salt');
  validate().validateInt32(iterations, 'iterations', 1);
  validate().validateInt32(size, 'keylen', 0);
  const key = newBuffer(size);
  return native.deriveKey(
    digestAlgorithm(name),
    password,
    salt,
    iterations,
    key,
    callback && (() => callback(null, key)),
  );
}

module.exports = {
  Hash,
  Hmac,
  createHash: (name, options) => new Hash(name, options),
  createHmac: (name, key, options) => new Hmac(name, key, options),
  getHashes: () => NAMES.toSorted(),
  hash,
  pbkdf2Sync: (password, salt, iterations, size, name) => deriveKey(password, salt, iterations, size, name),
  pbkdf2(password, salt, iterations, size, name, callback) {
    if (typeof name !== 'function') validate().validateFunction(callback, 'callback');
    deriveKey(password, salt, iterations, size, name, callback);
  },
};
