// process.stdout and process.stderr. Every write is complete when it returns, whatever the descriptor, so nothing is
// lost however the program ends.
//
// Most programs only write. So each of the two starts as an emitter with a `write`, and a proxy among its prototypes
// turns it into a real Writable when anything else is asked of it.
'use strict';

const EventEmitter = require('events');

const native = binding('process');

// Gives the error, if there is a listener to hear of one. Otherwise a failure ends the program.
function writeNow(stream, fd, data) {
  const result = native.write(fd, data, stream._events.error !== undefined);
  if (result < 0) return require('internal/errors').errnoException(result, 'write');
  stream.bytesWritten += result;
}

const writables = [];

// SIGINT or a timeout can stop code halfway through a write, and all later ones would wait for that one's end.
exports.endStoppedWrites = () => {
  for (const { _writableState: state } of writables) {
    state.bufferProcessing = false;
    if (state.length > 0 && state.buffered.length === 0) {
      state.writing = state.sync = true;
      state.writelen = state.length;
    }
    if (state.writing) state.onwrite();
    state.sync = false;
  }
};

function becomeWritable(stream, direct, fd, isTerminal) {
  const { Writable } = require('stream');
  for (const name of Object.keys(direct)) delete direct[name];
  Object.setPrototypeOf(direct, (isTerminal ? require('tty').WriteStream : Writable).prototype);
  Writable.call(stream, { decodeStrings: false, emitClose: true });
  writables.push(stream);
  direct._write = (chunk, encoding, done) => {
    const isDirect = typeof chunk !== 'string' || encoding === 'utf8';
    done(writeNow(stream, fd, isDirect ? chunk : require('buffer').Buffer.from(chunk, encoding)));
  };
  direct._writev = null;
  direct._final = (done) => done();
  // As in Node, it outlives end() and destroy().
  direct._destroy = (error, done) => {
    done(error);
    native.nextTick(() => stream._undestroy());
  };
  direct.destroySoon = direct.destroy;
}

exports.create = (fd) => {
  native.observeOutput();
  const isTerminal = native.kindOfDescriptor(fd) === 'tty';
  const upgrade = () => {
    if (Object.getPrototypeOf(direct) === trap) becomeWritable(stream, direct, fd, isTerminal);
    return Object.getPrototypeOf(direct);
  };
  const trap = new Proxy(EventEmitter.prototype, {
    get: (emitter, key, receiver) =>
      Reflect.get(key in emitter && key !== 'constructor' ? emitter : upgrade(), key, receiver),
    has: (emitter, key) => key in emitter || key in upgrade(),
    getPrototypeOf: upgrade,
  });

  function write(data, encoding, callback) {
    if (typeof encoding === 'function') [callback, encoding] = [encoding];
    const isPlain = typeof data === 'string' ? !encoding || encoding === 'utf8' : data instanceof Uint8Array;
    if (!isPlain || Object.getPrototypeOf(direct) !== trap)
      return upgrade().write.call(stream, data, encoding, callback);
    const error = writeNow(stream, fd, data);
    if (typeof callback === 'function') native.nextTick(callback, error ?? null);
    if (error) native.nextTick(() => stream.emit('error', error));
    return !error;
  }

  const direct = { __proto__: trap, write, writable: true, _handle: undefined };
  if (!isTerminal) {
    for (const name of ['isTTY', 'columns', 'rows', 'getColorDepth', 'hasColors']) direct[name] = undefined;
  }
  const stream = { __proto__: direct, _events: undefined, fd, bytesWritten: 0, _isStdio: true };
  EventEmitter.call(stream);
  if (isTerminal) require('internal/process/terminal').describe(stream);
  return stream;
};
