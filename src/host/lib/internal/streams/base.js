// What both sides of a stream share: the class Stream, the common part of their state, and construction and destruction.
// A Duplex has two states, and its life is over only when both say so.
'use strict';

const { Buffer } = require('internal/buffer');
const process = require('process');
const EventEmitter = require('events');

const { nextTick } = process;

const MESSAGES = {
  ERR_MULTIPLE_CALLBACK: () => 'Callback called multiple times',
  ERR_STREAM_ALREADY_FINISHED: (method) => `Cannot call ${method} after a stream was finished`,
  ERR_STREAM_CANNOT_PIPE: () => 'Cannot pipe, not readable',
  ERR_STREAM_DESTROYED: (method) => `Cannot call ${method} after a stream was destroyed`,
  ERR_STREAM_NULL_VALUES: () => 'May not write null values to stream',
  ERR_STREAM_PREMATURE_CLOSE: () => 'Premature close',
  ERR_STREAM_PUSH_AFTER_EOF: () => 'stream.push() after EOF',
  ERR_STREAM_UNABLE_TO_PIPE: () => 'Cannot pipe to a closed or destroyed stream',
  ERR_STREAM_UNSHIFT_AFTER_END_EVENT: () => 'stream.unshift() after end event',
  ERR_STREAM_WRITE_AFTER_END: () => 'write after end',
};

function streamError(code, method) {
  const Class = code === 'ERR_STREAM_NULL_VALUES' ? TypeError : Error;
  return require('internal/errors').codedError(Class, code, MESSAGES[code](method), streamError);
}

const abortError = (options) => new (require('internal/errors').AbortError)(undefined, options);

function Stream(options) {
  EventEmitter.call(this, options);
}
Object.setPrototypeOf(Stream.prototype, EventEmitter.prototype);
Object.setPrototypeOf(Stream, EventEmitter);

// For a stream that only emits 'data' and 'end'.
Stream.prototype.pipe = function pipe(destination, options) {
  const links = [];
  const link = (emitter, name, listener, method = 'on') =>
    links.push([emitter[method](name, listener), name, listener]);
  const unlink = () => links.forEach(([emitter, name, listener]) => emitter.removeListener(name, listener));
  link(this, 'data', (chunk) => destination.writable && destination.write(chunk) === false && this.pause?.());
  link(destination, 'drain', () => this.readable && this.resume?.());
  const ends = !destination._isStdio && options?.end !== false;
  for (const [name, method] of [
    ['end', 'end'],
    ['close', 'destroy'],
  ]) {
    link(this, name, () => {
      if (ends) destination[method]?.();
      unlink();
    });
  }
  link(destination, 'close', unlink);
  for (const emitter of [this, destination]) {
    const onError = (error) => {
      unlink();
      if (emitter.listenerCount('error') === 0) emitter.emit('error', error);
    };
    link(emitter, 'error', onError, 'prependListener');
  }
  destination.emit('pipe', this);
  return destination;
};

const defaultMarks = { bytes: 64 * 1024, objects: 16 };

// `side` is 'readable' or 'writable', for the options that only a Duplex has.
function initializeState(state, options, side) {
  state.objectMode = Boolean(options?.objectMode || (side && options?.[`${side}ObjectMode`]));
  const markName = (options?.highWaterMark ?? null) !== null || !side ? 'highWaterMark' : `${side}HighWaterMark`;
  const mark = options?.[markName] ?? (state.objectMode ? defaultMarks.objects : defaultMarks.bytes);
  if (!Number.isInteger(mark) || mark < 0) require('internal/validate').wrongValue(`options.${markName}`, mark);
  state.highWaterMark = mark;
  state.defaultEncoding = options?.defaultEncoding ? checkEncoding(options.defaultEncoding) : 'utf8';
  state.length = 0;
  state.sync = true; // Inside a call of _read() or _write().
  state.emitClose = options?.emitClose !== false;
  state.autoDestroy = options?.autoDestroy !== false;
  state.constructed = true;
  state.errored = null;
  state.errorEmitted = state.destroyed = state.closed = state.closeEmitted = false;
}

function checkEncoding(encoding) {
  if (!Buffer.isEncoding(encoding)) throw require('internal/errors').ERR_UNKNOWN_ENCODING(encoding);
  return encoding;
}

const CHUNK_TYPES = ['string', 'Buffer', 'TypedArray', 'DataView'];
const asBuffer = (view) => (view instanceof Buffer ? view : Buffer.from(view.buffer, view.byteOffset, view.byteLength));

function mark(stream, flag, value = true) {
  if (stream._writableState) stream._writableState[flag] = value;
  if (stream._readableState) stream._readableState[flag] = value;
}

const either = (stream, flag) => stream._writableState?.[flag] || stream._readableState?.[flag];

function noteError(stream, error) {
  if (!error) return;
  if (stream._writableState) stream._writableState.errored ??= error;
  if (stream._readableState) stream._readableState.errored ??= error;
}

function emitError(stream, error) {
  if (either(stream, 'errorEmitted')) return;
  mark(stream, 'errorEmitted');
  stream.emit('error', error);
}

function emitEnding(stream, error) {
  if (error) emitError(stream, error);
  mark(stream, 'closeEmitted');
  if (either(stream, 'emitClose')) stream.emit('close');
}

function close(stream, reason, callback) {
  const onClosed = (error) => {
    if (either(stream, 'closed')) return;
    noteError(stream, error);
    mark(stream, 'closed');
    if (typeof callback === 'function') callback(error);
    nextTick(emitEnding, stream, error);
  };
  try {
    stream._destroy(reason || null, onClosed);
  } catch (error) {
    onClosed(error);
  }
}

const pendingCloses = new WeakMap(); // Of the streams that were destroyed while they were being constructed.

function destroy(error, callback) {
  if (either(this, 'destroyed')) {
    if (typeof callback === 'function') callback();
    return this;
  }
  noteError(this, error);
  mark(this, 'destroyed');
  if ((this._writableState ?? this._readableState).constructed) close(this, error, callback);
  else pendingCloses.set(this, (failure) => close(this, error ?? failure, callback));
  return this;
}

function fail(stream, error, isInsideCall) {
  if (either(stream, 'destroyed')) return;
  if (either(stream, 'autoDestroy')) {
    stream.destroy(error);
  } else if (error) {
    noteError(stream, error);
    if (isInsideCall) nextTick(emitError, stream, error);
    else emitError(stream, error);
  }
}

function undestroy() {
  for (const flag of ['errorEmitted', 'destroyed', 'closed', 'closeEmitted']) mark(this, flag, false);
  mark(this, 'constructed');
  mark(this, 'errored', null);
  const { _readableState: input, _writableState: output } = this;
  if (input) Object.assign(input, { reading: false, ended: !input.readable, endEmitted: !input.readable });
  if (!output) return;
  output.finalCalled = output.prefinished = false;
  output.ending = output.ended = output.finished = !output.writable;
}

function construct(stream, onReady) {
  let hasAnswered = false;
  const onConstructed = (error) => {
    if (hasAnswered) return fail(stream, error ?? streamError('ERR_MULTIPLE_CALLBACK'));
    hasAnswered = true;
    mark(stream, 'constructed');
    if (either(stream, 'destroyed')) return pendingCloses.get(stream)?.(error);
    return error ? fail(stream, error, true) : onReady(stream);
  };
  try {
    stream._construct((error) => nextTick(onConstructed, error));
  } catch (error) {
    nextTick(onConstructed, error);
  }
}

// Takes the named methods from the options, and starts the stream's life.
function begin(stream, options, methods, onReady) {
  if (options) for (const name of methods) if (typeof options[name] === 'function') stream[`_${name}`] = options[name];
  Stream.call(stream, options);
  if (options?.signal) require('internal/streams/finished').addAbortSignal(options.signal, stream);
  if (typeof stream._construct !== 'function') return;
  mark(stream, 'constructed', false);
  nextTick(construct, stream, onReady);
}

// Each getter is given the state, and gives undefined for a stream that has none yet.
function defineGetters(prototype, stateName, getters, setters = {}) {
  for (const name of Object.keys(getters)) {
    const [read, write] = [getters[name], setters[name]];
    Object.defineProperty(prototype, name, {
      configurable: true,
      get() {
        const state = this[stateName];
        return state ? read(state) : undefined;
      },
      set:
        write &&
        function (value) {
          if (this[stateName]) write(this[stateName], value);
        },
    });
  }
}

const commonGetters = {
  closed: (state) => state.closed,
  destroyed: (state) => state.destroyed,
  errored: (state) => state.errored,
};
const commonSetters = { destroyed: (state, value) => (state.destroyed = value) };

const commonMethods = {
  _undestroy: undestroy,
  _destroy(error, callback) {
    callback(error);
  },
  [EventEmitter.captureRejectionSymbol](error) {
    this.destroy(error);
  },
  async [Symbol.asyncDispose]() {
    const isComplete = this._readableState ? this.readableEnded : this.writableFinished;
    const reason = isComplete || this.destroyed ? null : abortError();
    if (!this.destroyed) this.destroy(reason);
    await new Promise((resolve) => require('internal/streams/finished').finished(this, resolve));
  },
};

module.exports = {
  CHUNK_TYPES,
  Stream,
  abortError,
  asBuffer,
  begin,
  checkEncoding,
  commonGetters,
  commonMethods,
  commonSetters,
  defaultMarks,
  defineGetters,
  destroy,
  fail,
  initializeState,
  streamError,
};
