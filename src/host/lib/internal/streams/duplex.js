// https://nodejs.org/api/stream.html#duplex-and-transform-streams
'use strict';

const process = require('process');
const { begin } = require('internal/streams/base');
const { Readable, ReadableState, startReading } = require('internal/streams/readable');
const { WritableState, defineWritableSide, startWriting } = require('internal/streams/writable');

function inherit(Class, Base, methods) {
  Object.setPrototypeOf(Class, Base);
  Object.assign(Object.setPrototypeOf(Class.prototype, Base.prototype), methods);
}

function startBothSides(stream) {
  startReading(stream);
  startWriting(stream);
}

function Duplex(options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  const input = (this._readableState = new ReadableState(options, this, true));
  const output = (this._writableState = new WritableState(options, this, true));
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false) Object.assign(input, { readable: false, ended: true, endEmitted: true });
  if (options?.writable === false)
    Object.assign(output, { writable: false, ending: true, ended: true, finished: true });
  begin(this, options, ['read', 'write', 'writev', 'destroy', 'final', 'construct'], startBothSides);
}
inherit(Duplex, Readable);
defineWritableSide(Duplex.prototype);
Object.defineProperty(Duplex.prototype, 'destroyed', {
  get() {
    return Boolean(this._readableState?.destroyed && this._writableState?.destroyed);
  },
  set(value) {
    if (this._readableState && this._writableState)
      this._readableState.destroyed = this._writableState.destroyed = value;
  },
});
Duplex.from = (source) => require('internal/streams/compose').duplexFrom(source, 'body');
require('internal/unsupported').unsupported('Duplex', 'fromWeb toWeb', Duplex);

const kHeldWrite = Symbol('held write'); // The callback of a write that ends when its output is read.

function releaseWrite(stream) {
  const callback = stream[kHeldWrite];
  stream[kHeldWrite] = null;
  callback?.();
}

function flush(callback) {
  const onFlushed = (error, data) => {
    if (error) return callback ? callback(error) : this.destroy(error);
    if (data !== undefined && data !== null) this.push(data);
    this.push(null);
    return callback?.();
  };
  if (typeof this._flush === 'function' && !this.destroyed) this._flush(onFlushed);
  else onFlushed();
}

function flushAfterOwnFinal() {
  if (this._final !== flush) flush.call(this);
}

function Transform(options) {
  if (!(this instanceof Transform)) return new Transform(options);
  Duplex.call(this, options);
  this._readableState.sync = false;
  this[kHeldWrite] = null;
  if (typeof options?.transform === 'function') this._transform = options.transform;
  if (typeof options?.flush === 'function') this._flush = options.flush;
  this.on('prefinish', flushAfterOwnFinal);
}
inherit(Transform, Duplex, {
  _final: flush,

  _transform() {
    throw require('internal/errors').ERR_METHOD_NOT_IMPLEMENTED('_transform()');
  },

  _write(chunk, encoding, callback) {
    const input = this._readableState;
    const before = input.length;
    this._transform(chunk, encoding, (error, data) => {
      if (error) return callback(error);
      if (data !== undefined && data !== null) this.push(data);
      if (input.ended) process.nextTick(callback);
      else if (this._writableState.ended || input.length === before || input.length < input.highWaterMark) callback();
      else this[kHeldWrite] = callback;
      return undefined;
    });
  },

  _read() {
    releaseWrite(this);
  },
});

function PassThrough(options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
}
inherit(PassThrough, Transform, {
  _transform(chunk, encoding, callback) {
    callback(null, chunk);
  },
});

function duplexPair(options) {
  const sides = [0, 1].map((index) => {
    const other = () => sides[1 - index];
    return new Duplex({
      ...options,
      read() {
        releaseWrite(this);
      },
      write(chunk, encoding, callback) {
        if (chunk.length === 0) return process.nextTick(callback);
        other()[kHeldWrite] = callback;
        return void other().push(chunk);
      },
      final(callback) {
        other().on('end', callback).push(null);
      },
      destroy(error, callback) {
        if (error) process.nextTick(() => other().destroy());
        callback(error);
      },
    });
  });
  return sides;
}

module.exports = { Duplex, PassThrough, Transform, duplexPair };
