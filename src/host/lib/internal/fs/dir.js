// https://nodejs.org/api/fs.html#class-fsdir. The entries are read when it is opened, so it holds no descriptor.
'use strict';

const { attempt } = require('internal/fs/callbacks');
const { getOptions, getPath } = require('internal/fs/arguments');
const { readdirSync } = require('internal/fs/entries');
const { codedError, uvException } = require('internal/errors');
const { validateFunction, validateUint32 } = require('internal/validate');

function later(work, callback) {
  if (callback === undefined) {
    return new Promise((resolve, reject) =>
      attempt(work, (error, result) => (error ? reject(error) : resolve(result))),
    );
  }
  validateFunction(callback, 'callback');
  attempt(work, callback);
}

class Dir {
  #path;
  #entries;

  constructor(entries, path) {
    this.#entries = entries.values();
    this.#path = path;
  }

  get path() {
    return this.#path;
  }

  #checkOpen() {
    if (this.#entries === undefined) throw codedError(Error, 'ERR_DIR_CLOSED', 'Directory handle was closed');
  }

  readSync() {
    this.#checkOpen();
    return this.#entries.next().value ?? null;
  }

  closeSync() {
    this.#checkOpen();
    this.#entries = undefined;
  }

  read(callback) {
    return later(() => this.readSync(), callback);
  }

  close(callback) {
    return later(() => this.closeSync(), callback);
  }

  async *entries() {
    try {
      for (let entry; (entry = this.readSync()) !== null; ) yield entry;
    } finally {
      await this.close();
    }
  }

  [Symbol.asyncIterator]() {
    return this.entries();
  }

  [Symbol.dispose]() {
    this.#entries = undefined;
  }

  async [Symbol.asyncDispose]() {
    this.#entries = undefined;
  }
}

function openDirectory(path, options) {
  path = getPath(path);
  const { bufferSize = 32, encoding, recursive } = getOptions(options);
  validateUint32(bufferSize, 'options.bufferSize', true);
  try {
    return new Dir(readdirSync(path, { encoding, recursive, withFileTypes: true }), path);
  } catch (error) {
    throw error.syscall === 'scandir' ? uvException(error.errno, 'opendir', error.path) : error;
  }
}

module.exports = { Dir, openDirectory };
