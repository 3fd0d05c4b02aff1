// https://nodejs.org/api/fs.html#class-filehandle
'use strict';

const EventEmitter = require('events');
const work = require('internal/fs/callbacks');
const { sync } = require('internal/fs/contents');
const entries = require('internal/fs/entries');
const { promised, readFile, writeFile } = require('internal/fs/promised');

// A handle that was dropped while open would otherwise keep its descriptor for good.
const abandoned = new FinalizationRegistry((fd) => binding('fs').close(fd));

class FileHandle extends EventEmitter {
  #fd;
  #pending = new Set();
  #closing;

  constructor(fd) {
    super();
    this.#fd = fd;
    abandoned.register(this, fd, this);
    this.close = this.close.bind(this);
  }

  get fd() {
    return this.#fd;
  }

  // Closing waits for whatever was started here.
  async #use(syscall, start) {
    if (this.#fd === -1) throw Object.assign(new Error('file closed'), { code: 'EBADF', syscall });
    const promise = start(this.#fd);
    this.#pending.add(promise);
    try {
      return await promise;
    } finally {
      this.#pending.delete(promise);
    }
  }

  #call(syscall, synchronous, ...args) {
    return this.#use(syscall, (fd) => promised((done) => work.attempt(() => synchronous(fd, ...args), done)));
  }

  async #transfer(syscall, countName, dataName, data, ...args) {
    const count = await this.#use(syscall, (fd) => promised((done) => work[syscall](fd, data, ...args, done)));
    return { __proto__: null, [countName]: count, [dataName]: data };
  }

  read(buffer, offset, length, position) {
    if (!ArrayBuffer.isView(buffer)) [buffer, offset] = [buffer?.buffer ?? Buffer.alloc(16384), buffer];
    return this.#transfer('read', 'bytesRead', 'buffer', buffer, offset, length ?? undefined, position);
  }

  write(data, offset, length, position) {
    return this.#transfer('write', 'bytesWritten', 'buffer', data, offset, length, position);
  }

  readv(buffers, position) {
    return this.#transfer('readv', 'bytesRead', 'buffers', buffers, position);
  }

  writev(buffers, position) {
    return this.#transfer('writev', 'bytesWritten', 'buffers', buffers, position);
  }

  readFile(options) {
    return this.#use('readFile', (fd) => readFile(fd, options));
  }

  writeFile(data, options) {
    return this.#use('writeFile', (fd) => writeFile(fd, data, options, 'w'));
  }

  appendFile(data, options) {
    return this.writeFile(data, options);
  }

  stat(options) {
    return this.#call('fstat', entries.fstatSync, options);
  }

  chmod(mode) {
    return this.#call('fchmod', entries.fchmodSync, mode);
  }

  chown(uid, gid) {
    return this.#call('fchown', entries.fchownSync, uid, gid);
  }

  utimes(atime, mtime) {
    return this.#call('futimes', entries.futimesSync, atime, mtime);
  }

  truncate(length) {
    return this.#call('ftruncate', sync.ftruncateSync, length);
  }

  sync() {
    return this.#use('fsync', (fd) => promised((done) => work.flush(fd, false, done)));
  }

  datasync() {
    return this.#use('fdatasync', (fd) => promised((done) => work.flush(fd, true, done)));
  }

  createReadStream(options) {
    return new (require('internal/fs/streams').ReadStream)(undefined, { ...options, fd: this });
  }

  createWriteStream(options) {
    return new (require('internal/fs/streams').WriteStream)(undefined, { ...options, fd: this });
  }

  readLines(options) {
    return require('readline').createInterface({ input: this.createReadStream(options), crlfDelay: Infinity });
  }

  readableWebStream() {
    throw require('internal/unsupported').refusal('FileHandle.readableWebStream');
  }

  close() {
    if (this.#closing === undefined) {
      const fd = this.#fd;
      this.#fd = -1;
      abandoned.unregister(this);
      this.#closing = Promise.allSettled(this.#pending).then(() => sync.closeSync(fd));
      this.emit('close');
    }
    return this.#closing;
  }

  [Symbol.asyncDispose]() {
    return this.close();
  }
}

module.exports = FileHandle;
