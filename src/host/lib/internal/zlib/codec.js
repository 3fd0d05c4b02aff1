// A compressor or a decompressor with its options checked, for streams and for whole buffers alike.
'use strict';

const native = binding('zlib');
const { PlainBuffer } = require('internal/buffer');

const errors = () => require('internal/errors');
const validate = () => require('internal/validate');
const { isAnyArrayBuffer, maxLength } = binding('buffer');

// biome-ignore format: a table.
const constants = Object.freeze(Object.assign(native.constants(), {
  DEFLATE: 1, INFLATE: 2, GZIP: 3, GUNZIP: 4, DEFLATERAW: 5, INFLATERAW: 6, UNZIP: 7,
  BROTLI_DECODE: 8, BROTLI_ENCODE: 9, ZSTD_COMPRESS: 10, ZSTD_DECOMPRESS: 11,
  Z_MIN_WINDOWBITS: 8, Z_MAX_WINDOWBITS: 15, Z_DEFAULT_WINDOWBITS: 15,
  Z_MIN_CHUNK: 64, Z_MAX_CHUNK: Infinity, Z_DEFAULT_CHUNK: 16384,
  Z_MIN_MEMLEVEL: 1, Z_MAX_MEMLEVEL: 9, Z_DEFAULT_MEMLEVEL: 8,
  Z_MIN_LEVEL: -1, Z_MAX_LEVEL: 9, Z_DEFAULT_LEVEL: -1,
}));

// By the name of the class.
const KINDS = {
  Deflate: constants.DEFLATE,
  Inflate: constants.INFLATE,
  Gzip: constants.GZIP,
  Gunzip: constants.GUNZIP,
  DeflateRaw: constants.DEFLATERAW,
  InflateRaw: constants.INFLATERAW,
  Unzip: constants.UNZIP,
  BrotliCompress: constants.BROTLI_ENCODE,
  BrotliDecompress: constants.BROTLI_DECODE,
  ZstdCompress: constants.ZSTD_COMPRESS,
  ZstdDecompress: constants.ZSTD_DECOMPRESS,
};

// Codec::State.
const WANTS_ROOM = 1;
const ENDED = 2;
const FAILED = 3;

function inRange(value, name, min, max, fallback) {
  if (value === undefined || Number.isNaN(value)) return fallback;
  validate().validateNumber(value, name);
  if (!Number.isFinite(value)) validate().outOfRange(name, 'a finite number', value);
  if (value < min || value > max)
    validate().outOfRange(name, max === Infinity ? `>= ${min}` : `>= ${min} and <= ${max}`, value);
  return Math.trunc(value);
}

function zlibParameters(kind, options) {
  const readsHeader = kind === constants.INFLATE || kind === constants.GUNZIP || kind === constants.UNZIP;
  const leastBits = kind === constants.GZIP ? 9 : 8;
  return [
    0,
    readsHeader && !options.windowBits ? 0 : inRange(options.windowBits, 'options.windowBits', leastBits, 15, 15),
    1,
    inRange(options.level, 'options.level', -1, 9, -1),
    2,
    inRange(options.memLevel, 'options.memLevel', 1, 9, 8),
    3,
    inRange(options.strategy, 'options.strategy', 0, constants.Z_FIXED, 0),
  ];
}

function keyedParameters(kind, { params = {} }) {
  const [library, lastKey] =
    kind < constants.ZSTD_COMPRESS ? ['Brotli', constants.BROTLI_PARAM_NDIRECT] : ['zstd', constants.ZSTD_c_overlapLog];
  return Object.entries(params).flatMap(([key, value]) => {
    if (!(Number.isInteger(+key) && key >= 0 && key <= lastKey)) {
      throw errors().codedError(
        RangeError,
        `ERR_${library.toUpperCase()}_INVALID_PARAM`,
        `${key} is not a valid ${library} parameter`,
      );
    }
    if (typeof value !== 'number' && typeof value !== 'boolean')
      validate().wrongType('options.params[key]', 'number', value);
    return [+key, value | 0];
  });
}

const isBytes = (value) => ArrayBuffer.isView(value) || isAnyArrayBuffer(value);

class Codec {
  #kind;
  #parameters;
  #dictionary;
  #handle;
  bytesRead = 0;

  constructor(kind, options) {
    options ??= {};
    const isZlib = kind <= constants.UNZIP;
    this.#kind = kind;
    this.chunkSize = inRange(
      options.chunkSize,
      'options.chunkSize',
      constants.Z_MIN_CHUNK,
      Infinity,
      constants.Z_DEFAULT_CHUNK,
    );
    this.lastFlush = isZlib
      ? constants.Z_BLOCK
      : kind < constants.ZSTD_COMPRESS
        ? constants.BROTLI_OPERATION_EMIT_METADATA
        : constants.ZSTD_e_end;
    this.flush = inRange(options.flush, 'options.flush', 0, this.lastFlush, 0);
    // Brotli and Zstandard have the same numbers for these.
    this.fullFlush = isZlib ? constants.Z_FULL_FLUSH : constants.ZSTD_e_flush;
    this.finishFlush = inRange(
      options.finishFlush,
      'options.finishFlush',
      0,
      this.lastFlush,
      isZlib ? constants.Z_FINISH : constants.ZSTD_e_end,
    );
    this.maxOutputLength = Math.min(
      inRange(options.maxOutputLength, 'options.maxOutputLength', 1, Number.MAX_SAFE_INTEGER, Infinity),
      maxLength - 1,
    );
    this.#parameters = isZlib ? zlibParameters(kind, options) : keyedParameters(kind, options);
    this.#dictionary = options.dictionary;
    if (this.#dictionary !== undefined) {
      if (!isBytes(this.#dictionary))
        validate().wrongType(
          'options.dictionary',
          ['Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'],
          this.#dictionary,
        );
      if (!isZlib && kind < constants.ZSTD_COMPRESS)
        throw require('internal/unsupported').refusal('dictionaries for Brotli');
    }
  }

  reset() {
    this.close();
    this.#handle = native.create(this.#kind, this.#parameters, this.#dictionary);
    if (this.#handle === undefined)
      throw errors().codedError(Error, 'ERR_ZLIB_INITIALIZATION_FAILED', 'Initialization failed');
  }

  close() {
    if (this.#handle !== undefined) native.close(this.#handle);
    this.#handle = undefined;
  }

  setLevel(level, strategy) {
    [this.#parameters[3], this.#parameters[7]] = [level, strategy];
    if (this.#handle !== undefined) native.setLevel(this.#handle, level, strategy);
  }

  // Stops once it has made `limit` bytes.
  run(data, start, flush, limit) {
    const result = native.run(this.#handle, data, start, flush, limit);
    if (result[0] === FAILED) {
      const [, errno, code, message] = result;
      const zstdCode = () =>
        Object.keys(constants).find((name) => name.startsWith('ZSTD_error_') && constants[name] === errno);
      throw Object.assign(new Error(message), { errno, code: code || zstdCode() });
    }
    this.bytesRead += result[2];
    return {
      output: new PlainBuffer(result[1]),
      read: result[2],
      hasMore: result[0] === WANTS_ROOM,
      hasEnded: result[0] === ENDED,
    };
  }

  runWhole(data) {
    try {
      const { output } = this.run(data, 0, this.finishFlush, this.maxOutputLength + 1);
      if (output.length <= this.maxOutputLength) return output;
      throw errors().codedError(
        RangeError,
        'ERR_BUFFER_TOO_LARGE',
        `Cannot create a Buffer larger than ${this.maxOutputLength} bytes`,
      );
    } finally {
      this.close();
    }
  }
}

module.exports = { Codec, KINDS, constants, inRange, isBytes };
