// https://nodejs.org/api/stream.html#writable-streams. Packages read `_writableState`, so its fields have Node's names.
'use strict';

const { Buffer } = require('internal/buffer');
const process = require('process');
const Queue = require('internal/queue');
const base = require('internal/streams/base');

const { Stream, fail, streamError } = base;
const { nextTick } = process;

function WritableState(options, stream, isDuplex) {
  base.initializeState(this, options, isDuplex && 'writable');
  this.decodeStrings = options?.decodeStrings !== false;
  this.writable = true;
  this.ending = this.ended = this.finalCalled = this.prefinished = this.finished = false;
  this.writing = this.needDrain = this.bufferProcessing = false;
  this.corked = 0;
  this.buffered = new Queue();
  this.pendingcb = 0; // Writes, and the like, whose end has yet to be reported.
  this.writelen = 0;
  this.writecb = null;
  this.report = null; // Of writes that ended at once, and will be reported together in the next tick.
  this.endCallbacks = [];
  this.onwrite = (error) => onWritten(stream, this, error);
}

WritableState.prototype.getBuffer = function getBuffer() {
  return this.buffered.toArray();
};

function Writable(options) {
  if (!(this instanceof Writable)) return new Writable(options);
  this._writableState = new WritableState(options, this, false);
  base.begin(this, options, ['write', 'writev', 'destroy', 'final', 'construct'], startWriting);
}
Object.setPrototypeOf(Writable.prototype, Stream.prototype);
Object.setPrototypeOf(Writable, Stream);

// A Duplex does not inherit from Writable, but is one.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(object) {
    if (Function.prototype[Symbol.hasInstance].call(this, object)) return true;
    return this === Writable && object?._writableState instanceof WritableState;
  },
});

function startWriting(stream) {
  const state = stream._writableState;
  if (!state.writing) writeBuffered(stream, state);
  tryToFinish(stream, state, false);
}

// Gives whether there is room for more, or an error.
function write(stream, state, chunk, encoding, callback) {
  if (chunk === null) throw streamError('ERR_STREAM_NULL_VALUES');
  if (!state.objectMode) {
    encoding = !encoding ? state.defaultEncoding : encoding === 'buffer' ? encoding : base.checkEncoding(encoding);
    if (typeof chunk !== 'string') {
      if (!ArrayBuffer.isView(chunk)) require('internal/validate').wrongType('chunk', base.CHUNK_TYPES, chunk);
      chunk = base.asBuffer(chunk);
      encoding = 'buffer';
    } else if (state.decodeStrings) {
      chunk = Buffer.from(chunk, encoding);
      encoding = 'buffer';
    }
  }
  if (state.ending || state.destroyed) {
    const error = streamError(state.ending ? 'ERR_STREAM_WRITE_AFTER_END' : 'ERR_STREAM_DESTROYED', 'write');
    if (callback) nextTick(callback, error);
    fail(stream, error, true);
    return error;
  }
  const size = state.objectMode ? 1 : chunk.length;
  state.pendingcb++;
  state.length += size;
  if (state.writing || state.corked > 0 || state.errored || !state.constructed)
    state.buffered.push({ chunk, encoding, callback });
  else dispatch(stream, state, false, size, chunk, encoding, callback);
  const hasRoom = state.length < state.highWaterMark || state.length === 0;
  if (!hasRoom) state.needDrain = true;
  return hasRoom && !state.errored && !state.destroyed;
}

function dispatch(stream, state, isBatch, size, chunk, encoding, callback) {
  state.writelen = size;
  state.writecb = callback;
  state.writing = state.sync = true;
  if (state.destroyed) state.onwrite(streamError('ERR_STREAM_DESTROYED', 'write'));
  else if (isBatch) stream._writev(chunk, state.onwrite);
  else stream._write(chunk, encoding, state.onwrite);
  state.sync = false;
}

function writeBuffered(stream, state) {
  const { buffered } = state;
  if (buffered.length === 0 || state.corked > 0 || state.bufferProcessing || state.destroyed || !state.constructed)
    return;
  state.bufferProcessing = true;
  if (buffered.length > 1 && stream._writev) {
    const batch = buffered.takeAll();
    const callbacks = batch.map(({ callback }) => callback);
    batch.allBuffers = batch.every(({ encoding }) => encoding === 'buffer');
    state.pendingcb -= batch.length - 1;
    dispatch(stream, state, true, state.length, batch, '', (error) =>
      callbacks.forEach((callback) => callback?.(error)),
    );
  } else {
    do {
      const { chunk, encoding, callback } = buffered.shift();
      dispatch(stream, state, false, state.objectMode ? 1 : chunk.length, chunk, encoding, callback);
    } while (buffered.length > 0 && !state.writing && !state.errored);
  }
  state.bufferProcessing = false;
}

function onWritten(stream, state, error) {
  if (!state.writing) return fail(stream, streamError('ERR_MULTIPLE_CALLBACK'));
  const { sync, writecb: callback } = state;
  state.writing = false;
  state.writecb = null;
  state.length -= state.writelen;
  if (error) {
    state.errored ??= error;
    if (stream._readableState) stream._readableState.errored ??= error;
    return sync
      ? nextTick(reportFailure, stream, state, error, callback)
      : reportFailure(stream, state, error, callback);
  }
  writeBuffered(stream, state);
  if (!sync) return reportWrites(stream, state, { count: 1, callback });
  if (state.report !== null && state.report.callback === callback) {
    state.report.count++;
  } else if (callback || state.destroyed || (state.needDrain && state.length === 0)) {
    state.report = { count: 1, callback };
    nextTick(reportWrites, stream, state, state.report);
  } else {
    state.pendingcb--;
    if (state.ending) tryToFinish(stream, state, true);
  }
  return undefined;
}

function reportWrites(stream, state, report) {
  if (state.report === report) state.report = null;
  if (state.needDrain && state.length === 0 && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit('drain');
  }
  for (let { count } = report; count > 0; count--) {
    state.pendingcb--;
    report.callback?.call(undefined, null);
  }
  if (state.destroyed) abandonWrites(state);
  if (state.ending) tryToFinish(stream, state, true);
}

function reportFailure(stream, state, error, callback) {
  state.pendingcb--;
  callback?.(error);
  abandonWrites(state);
  fail(stream, error);
}

function abandonWrites(state) {
  if (state.writing) return;
  for (const { chunk, callback } of state.buffered.takeAll()) {
    state.length -= state.objectMode ? 1 : chunk.length;
    callback?.(state.errored ?? streamError('ERR_STREAM_DESTROYED', 'write'));
  }
  for (const callback of state.endCallbacks.splice(0))
    callback(state.errored ?? streamError('ERR_STREAM_DESTROYED', 'end'));
}

function canFinish(state) {
  if (!state.ending || !state.constructed || state.writing || state.length > 0 || state.buffered.length > 0)
    return false;
  return !(state.finished || state.destroyed || state.errored || state.errorEmitted || state.closeEmitted);
}

function callFinal(stream, state) {
  let hasAnswered = false;
  const onFinal = (error) => {
    if (hasAnswered) return fail(stream, error ?? streamError('ERR_MULTIPLE_CALLBACK'));
    hasAnswered = true;
    state.pendingcb--;
    if (error) {
      for (const callback of state.endCallbacks.splice(0)) callback(error);
      fail(stream, error, state.sync);
    } else if (canFinish(state)) {
      state.prefinished = true;
      stream.emit('prefinish');
      state.pendingcb++;
      nextTick(finish, stream, state);
    }
    return undefined;
  };
  state.finalCalled = state.sync = true;
  state.pendingcb++;
  try {
    stream._final(onFinal);
  } catch (error) {
    onFinal(error);
  }
  state.sync = false;
}

function tryToFinish(stream, state, waitsForTick) {
  if (!canFinish(state)) return;
  if (!state.prefinished && !state.finalCalled) {
    if (typeof stream._final === 'function') {
      callFinal(stream, state);
    } else {
      state.prefinished = true;
      stream.emit('prefinish');
    }
  }
  if (state.pendingcb > 0) return;
  const conclude = () => (canFinish(state) ? finish(stream, state) : state.pendingcb--);
  state.pendingcb++;
  if (waitsForTick) nextTick(conclude);
  else conclude();
}

function finish(stream, state) {
  state.pendingcb--;
  state.finished = true;
  for (const callback of state.endCallbacks.splice(0)) callback(null);
  stream.emit('finish');
  const input = stream._readableState;
  if (state.autoDestroy && (!input || (input.autoDestroy && (input.endEmitted || !input.readable)))) stream.destroy();
}

const methods = {
  _writev: null,

  _write(chunk, encoding, callback) {
    if (!this._writev) throw require('internal/errors').ERR_METHOD_NOT_IMPLEMENTED('_write()');
    this._writev([{ chunk, encoding }], callback);
  },

  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') return write(this, this._writableState, chunk, undefined, encoding) === true;
    return (
      write(this, this._writableState, chunk, encoding, typeof callback === 'function' ? callback : undefined) === true
    );
  },

  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') [callback, chunk] = [chunk, undefined];
    else if (typeof encoding === 'function') [callback, encoding] = [encoding, undefined];
    const state = this._writableState;
    const outcome = chunk === undefined || chunk === null ? true : write(this, state, chunk, encoding, undefined);
    let error = typeof outcome === 'boolean' ? null : outcome;
    if (state.corked > 0) {
      state.corked = 1;
      this.uncork();
    }
    if (error === null && !state.ending && !state.errored && !state.destroyed) {
      state.ending = true;
      tryToFinish(this, state, true);
      state.ended = true;
    } else if (typeof callback === 'function' && (state.finished || state.destroyed)) {
      error ??= streamError(state.finished ? 'ERR_STREAM_ALREADY_FINISHED' : 'ERR_STREAM_DESTROYED', 'end');
    }
    if (typeof callback !== 'function') return this;
    if (error || state.errored || state.finished) nextTick(callback, error ?? state.errored);
    else state.endCallbacks.push(callback);
    return this;
  },

  cork() {
    this._writableState.corked++;
  },

  uncork() {
    const state = this._writableState;
    if (state.corked === 0) return;
    state.corked--;
    if (!state.writing) writeBuffered(this, state);
  },

  setDefaultEncoding(encoding) {
    this._writableState.defaultEncoding = base.checkEncoding(
      typeof encoding === 'string' ? encoding.toLowerCase() : encoding,
    );
    return this;
  },

  destroy(error, callback) {
    const state = this._writableState;
    if (!state.destroyed && state.buffered.length + state.endCallbacks.length > 0) nextTick(abandonWrites, state);
    return base.destroy.call(this, error, callback);
  },
};

function defineWritableSide(prototype) {
  Object.assign(prototype, methods);
  const getters = {
    writable: (state) => state.writable && !state.destroyed && !state.errored && !state.ending,
    writableAborted: (state) => state.writable && (state.destroyed || state.errored !== null) && !state.finished,
    writableBuffer: (state) => state.getBuffer(),
    writableCorked: (state) => state.corked,
    writableEnded: (state) => state.ending,
    writableFinished: (state) => state.finished,
    writableHighWaterMark: (state) => state.highWaterMark,
    writableLength: (state) => state.length,
    writableNeedDrain: (state) => state.needDrain && !state.destroyed && !state.ending,
    writableObjectMode: (state) => state.objectMode,
  };
  const setters = { ...base.commonSetters, writable: (state, value) => (state.writable = Boolean(value)) };
  base.defineGetters(prototype, '_writableState', { ...base.commonGetters, ...getters }, setters);
}

Object.assign(Writable.prototype, base.commonMethods, {
  pipe() {
    fail(this, streamError('ERR_STREAM_CANNOT_PIPE'));
  },
});
defineWritableSide(Writable.prototype);
Writable.WritableState = WritableState;
require('internal/unsupported').unsupported('Writable', 'fromWeb toWeb', Writable);

module.exports = { Writable, WritableState, defineWritableSide, startWriting };
