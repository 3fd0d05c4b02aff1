// https://w3c.github.io/FileAPI/#blob-section
'use strict';

const { Buffer, asBuffer } = require('internal/buffer');
const errors = require('internal/errors');
const { refusal, unsupportedFunction } = require('internal/unsupported');
const { validateObject, wrongValue } = require('internal/validate');

const kInspect = Symbol.for('nodejs.util.inspect.custom');

class Blob {
  #bytes;
  #type;

  constructor(parts = [], options = undefined) {
    if (typeof parts !== 'object' || typeof parts?.[Symbol.iterator] !== 'function') {
      throw errors.codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'Value cannot be converted to sequence.');
    }
    validateObject(options ?? {}, 'options');
    const { endings = 'transparent', type = '' } = options ?? {};
    if (endings !== 'transparent' && endings !== 'native') wrongValue('options.endings', endings);
    const bytesOf = (part) => {
      if (Object(part) === part && #bytes in part) return part.#bytes;
      if (ArrayBuffer.isView(part) || binding('buffer').isAnyArrayBuffer(part)) return asBuffer(part);
      return Buffer.from(endings === 'native' ? `${part}`.replaceAll('\r\n', '\n') : `${part}`);
    };
    this.#bytes = Buffer.concat(Array.from(parts, bytesOf));
    this.#type = /[^ -~]/.test(type) ? '' : `${type}`.toLowerCase();
  }

  get size() {
    return this.#bytes.length;
  }

  get type() {
    return this.#type;
  }

  slice(start, end, type) {
    return new Blob([this.#bytes.subarray(start, end)], { type });
  }

  async bytes() {
    return new Uint8Array(this.#bytes);
  }

  async arrayBuffer() {
    return new Uint8Array(this.#bytes).buffer;
  }

  async text() {
    return new (require('internal/text_encoding').TextDecoder)().decode(this.#bytes);
  }

  stream() {
    throw refusal('Blob.stream');
  }

  get [Symbol.toStringTag]() {
    return 'Blob';
  }

  [kInspect](depth, options, inspect) {
    const { size, type, name, lastModified } = this;
    const shown = this instanceof File ? { size, type, name, lastModified } : { size, type };
    return `${this[Symbol.toStringTag]} ${inspect(shown, options)}`;
  }
}

class File extends Blob {
  #name;
  #lastModified;

  constructor(parts, name, options = undefined) {
    if (arguments.length < 2) throw errors.ERR_MISSING_ARGS('fileBits', 'fileName');
    super(parts, options);
    this.#name = `${name}`.toWellFormed();
    this.#lastModified = options?.lastModified === undefined ? Date.now() : +options.lastModified || 0;
  }

  get name() {
    return this.#name;
  }

  get lastModified() {
    return this.#lastModified;
  }

  get [Symbol.toStringTag]() {
    return 'File';
  }
}

module.exports = { Blob, File, resolveObjectURL: unsupportedFunction('buffer.resolveObjectURL') };
