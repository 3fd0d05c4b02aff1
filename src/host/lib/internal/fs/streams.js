// https://nodejs.org/api/fs.html#class-fsreadstream and #class-fswritestream
// They are functions, and call the public `fs`, because packages such as graceful-fs inherit from them and patch it.
'use strict';

const fs = require('fs');
const { Readable, Writable, finished } = require('stream');
const { Buffer } = require('internal/buffer');
const { getBoolean, getDescriptor, getOptions, getPath } = require('internal/fs/arguments');
const { validateFunction, validateInteger, outOfRange, wrongType } = require('internal/validate');

const kFile = Symbol('file');

function operationsOf(handle) {
  const adapt =
    (name, count) =>
    (fd, ...args) => {
      const callback = args.pop();
      handle[name](...args).then(
        (result) => process.nextTick(callback, null, result?.[count], args[0]),
        (error) => process.nextTick(callback, error),
      );
    };
  return {
    read: adapt('read', 'bytesRead'),
    write: adapt('write', 'bytesWritten'),
    fsync: adapt('sync'),
    close: adapt('close'),
  };
}

// Gives the options for the base class.
function initialize(stream, path, options, defaultFlags) {
  const file = (stream[kFile] = { operations: options.fs ?? fs, isBusy: false, whenIdle: undefined, flushes: false });
  if (options.fd === undefined || options.fd === null) {
    stream.fd = null;
    stream.path = getPath(path);
    stream.flags = options.flags ?? defaultFlags;
    stream.mode = options.mode ?? 0o666;
    validateFunction(file.operations.open, 'options.fs.open');
  } else if (typeof options.fd === 'number') {
    stream.fd = getDescriptor(options.fd);
  } else if (options.fd instanceof require('internal/fs/file_handle')) {
    stream.fd = options.fd.fd;
    file.operations = operationsOf(options.fd);
    options.fd.once('close', () => stream.close());
  } else {
    wrongType('options.fd', ['number', 'FileHandle'], options.fd);
  }
  if (options.start !== undefined) validateInteger(options.start, 'start', 0);
  stream.pos = stream.start = options.start;
  return { ...options, autoDestroy: options.autoClose ?? true };
}

// The descriptor must not be closed while a read or a write is using it.
function during(stream, callback) {
  const file = stream[kFile];
  file.isBusy = true;
  return (error, count) => {
    file.isBusy = false;
    callback(error, count);
    if (!file.isBusy) file.whenIdle?.(error);
  };
}

function open() {}

const common = {
  open,

  _construct(callback) {
    if (typeof this.fd === 'number') return callback();
    if (this.open !== open) {
      // A replacement reports only through events, and its error must not be emitted twice.
      const emit = this.emit;
      this.emit = function (name, value, ...rest) {
        if (name !== 'open' && name !== 'error') return emit.apply(this, arguments);
        this.emit = emit;
        callback(name === 'error' ? value : undefined);
        return name === 'open' && emit.call(this, name, value, ...rest);
      };
      // One that fails may destroy the stream instead, which waits for this construction.
      const destroy = this.destroy;
      this.destroy = function (error) {
        this.destroy = destroy;
        const result = destroy.apply(this, arguments);
        if (error && this.emit !== emit) this.emit('error', error);
        return result;
      };
      return this.open();
    }
    this[kFile].operations.open(this.path, this.flags, this.mode, (error, fd) => {
      if (error) return callback(error);
      this.fd = fd;
      callback();
      this.emit('open', fd);
      this.emit('ready');
    });
  },

  _destroy(error, callback) {
    const file = this[kFile];
    if (file.isBusy) {
      file.whenIdle = (failure) => this._destroy(error ?? failure, callback);
      return;
    }
    const fd = this.fd;
    if (typeof fd !== 'number') return callback(error);
    this.fd = null;
    const close = (flushFailure) => file.operations.close(fd, (failure) => callback(failure ?? flushFailure ?? error));
    if (file.flushes) file.operations.fsync(fd, close);
    else close();
  },
};

function derive(Derived, Base, stateName, methods) {
  Object.setPrototypeOf(Derived, Base);
  Object.setPrototypeOf(Derived.prototype, Base.prototype);
  Object.assign(Derived.prototype, common, methods);
  Object.defineProperties(Derived.prototype, {
    autoClose: {
      configurable: true,
      get() {
        return this[stateName].autoDestroy;
      },
      set(value) {
        this[stateName].autoDestroy = value;
      },
    },
    pending: {
      configurable: true,
      get() {
        return this.fd === null;
      },
    },
  });
}

function ReadStream(path, options) {
  if (!(this instanceof ReadStream)) return new ReadStream(path, options);
  options = initialize(this, path, getOptions(options), 'r');
  this.end = options.end ?? Infinity;
  if (this.end !== Infinity) validateInteger(this.end, 'end', 0);
  if (this.start > this.end) outOfRange('start', `<= "end" (here: ${this.end})`, this.start);
  this.bytesRead = 0;
  options.highWaterMark ??= 64 * 1024;
  Readable.call(this, options);
}

derive(ReadStream, Readable, '_readableState', {
  _read(size) {
    size = Math.min(size, this.end - (this.pos ?? this.bytesRead) + 1);
    if (size <= 0) return void this.push(null);
    const room = Buffer.allocUnsafeSlow(size);
    const receive = (error, count) => {
      if (this.destroyed) return;
      if (error) return this.autoClose ? this.destroy(error) : this.emit('error', error);
      if (this.pos !== undefined) this.pos += count;
      this.bytesRead += count;
      // A short chunk is copied, so that it does not keep all the room alive.
      this.push(count === 0 ? null : count === size ? room : Buffer.from(room.subarray(0, count)));
    };
    this[kFile].operations.read(this.fd, room, 0, size, this.pos, during(this, receive));
  },

  close(callback) {
    if (typeof callback === 'function') finished(this, callback);
    this.destroy();
  },
});

function WriteStream(path, options) {
  if (!(this instanceof WriteStream)) return new WriteStream(path, options);
  options = initialize(this, path, getOptions(options), 'w');
  this[kFile].flushes = getBoolean(options.flush ?? undefined, 'options.flush');
  this.bytesWritten = 0;
  Writable.call(this, { ...options, decodeStrings: true });
  if (options.encoding) this.setDefaultEncoding(options.encoding);
}

function writeAll(stream, data, callback) {
  const proceed = (error, count) => {
    if (error) return callback(error);
    if (stream.pos !== undefined) stream.pos += count;
    stream.bytesWritten += count;
    if (count < data.length && !stream.destroyed) writeAll(stream, data.subarray(count), callback);
    else callback();
  };
  stream[kFile].operations.write(stream.fd, data, 0, data.length, stream.pos, during(stream, proceed));
}

derive(WriteStream, Writable, '_writableState', {
  _write(data, encoding, callback) {
    writeAll(this, data, callback);
  },

  _writev(writes, callback) {
    writeAll(this, Buffer.concat(writes.map(({ chunk }) => chunk)), callback);
  },

  close(callback) {
    if (callback && this.closed) return process.nextTick(callback);
    if (callback) this.once('close', callback);
    if (!this.autoClose) this.once('finish', () => this.destroy());
    this.end();
  },

  destroySoon: Writable.prototype.end,
});

module.exports = { FileReadStream: ReadStream, FileWriteStream: WriteStream, ReadStream, WriteStream };
