// https://nodejs.org/api/zlib.html#class-zlibzlibbase
'use strict';

const { Transform, finished } = require('stream');
const { Buffer } = require('internal/buffer');
const complete = require('internal/completions');
const { Codec, KINDS, constants, inRange } = require('internal/zlib/codec');

const kCodec = Symbol('codec');
const kFlush = Symbol('flush');
const kLevel = Symbol('level');
const kResume = Symbol('resume');

function ZlibBase(kind, options) {
  this[kCodec] = new Codec(kind, options);
  this[kCodec].reset();
  this[kResume] = undefined;
  Transform.call(this, {
    ...options,
    flush: undefined,
    encoding: undefined,
    objectMode: false,
    writableObjectMode: false,
  });
  // minizlib, which `tar` uses, calls _processChunk with its own `close` put on this.
  this._handle = { close() {} };
}
Object.setPrototypeOf(ZlibBase, Transform);
Object.setPrototypeOf(ZlibBase.prototype, Transform.prototype);

// Makes a chunk at a time, and only as fast as they are read, since a little input can stand for gigabytes.
function pump(stream, chunk, start, flush, callback) {
  const codec = stream[kCodec];
  while (!stream.destroyed) {
    let step;
    try {
      step = codec.run(chunk, start, flush, codec.chunkSize);
    } catch (error) {
      return callback(error);
    }
    start += step.read;
    const hasRoom = step.output.length === 0 || stream.push(step.output);
    // What follows the end of the compressed data is ignored.
    if (step.hasEnded && start < chunk.length) stream.push(null);
    if (!step.hasMore) break;
    if (hasRoom) continue;
    stream[kResume] = () => pump(stream, chunk, start, flush, callback);
    return;
  }
  if (chunk[kLevel]) codec.setLevel(...chunk[kLevel]);
  callback();
}

Object.assign(ZlibBase.prototype, {
  _transform(chunk, encoding, callback) {
    const codec = this[kCodec];
    const isLast = this.writableEnded && this.writableLength === chunk.length;
    complete(() => pump(this, chunk, 0, isLast ? codec.finishFlush : (chunk[kFlush] ?? codec.flush), callback));
  },

  _flush(callback) {
    complete(() => pump(this, Buffer.alloc(0), 0, this[kCodec].finishFlush, callback));
  },

  _read(size) {
    const resume = this[kResume];
    this[kResume] = undefined;
    if (resume === undefined) Transform.prototype._read.call(this, size);
    else complete(resume);
  },

  _destroy(error, callback) {
    this[kCodec].close();
    this._handle = null;
    callback(error);
  },

  // Not documented, but packages call it to get a chunk's output at once.
  _processChunk(chunk, flush) {
    const codec = this[kCodec];
    return codec.run(chunk, 0, flush ?? codec.flush, codec.maxOutputLength).output;
  },

  flush(kind, callback) {
    if (typeof kind === 'function') [kind, callback] = [undefined, kind];
    const marker = Buffer.alloc(0);
    marker[kFlush] = inRange(kind, 'kind', 0, this[kCodec].lastFlush, this[kCodec].fullFlush);
    if (!this.writableEnded) this.write(marker, callback);
    else if (callback && this.writableFinished) process.nextTick(callback);
    else if (callback) this.once('end', callback);
  },

  params(level, strategy, callback) {
    level = inRange(level, 'level', -1, 9, -1);
    strategy = inRange(strategy, 'strategy', 0, constants.Z_FIXED, 0);
    const marker = Buffer.alloc(0);
    marker[kFlush] = constants.Z_SYNC_FLUSH;
    marker[kLevel] = [level, strategy];
    this.write(marker, callback);
  },

  reset() {
    this[kCodec].reset();
  },

  close(callback) {
    if (callback) finished(this, callback);
    this.destroy();
  },
});

Object.defineProperties(ZlibBase.prototype, {
  bytesWritten: {
    configurable: true,
    get() {
      return this[kCodec].bytesRead;
    },
  },
  _closed: {
    configurable: true,
    get() {
      return this.destroyed;
    },
  },
});

for (const [name, kind] of Object.entries(KINDS)) {
  // Not a class, since it may be called without `new`, and on another object.
  function Stream(options) {
    if (!(this instanceof Stream)) return new Stream(options);
    ZlibBase.call(this, kind, options);
  }
  Object.setPrototypeOf(Stream, ZlibBase);
  Object.setPrototypeOf(Stream.prototype, ZlibBase.prototype);
  exports[name] = Object.defineProperty(Stream, 'name', { value: name });
}

// The `engine` of a result with `info`.
exports.finishedEngine = (name, options, bytesRead) => {
  const engine = new exports[name](options);
  engine[kCodec].bytesRead = bytesRead;
  return engine.destroy();
};
