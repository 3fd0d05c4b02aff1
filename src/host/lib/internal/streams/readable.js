// https://nodejs.org/api/stream.html#readable-streams. Packages read `_readableState`, so its fields have Node's names.
'use strict';

const { Buffer } = require('internal/buffer');
const process = require('process');
const Queue = require('internal/queue');
const base = require('internal/streams/base');

const { Stream, fail, streamError } = base;
const { nextTick } = process;
const MAX_HIGH_WATER_MARK = 2 ** 30;

function ReadableState(options, stream, isDuplex) {
  base.initializeState(this, options, isDuplex && 'readable');
  this.buffer = new Queue();
  this.pipes = [];
  this.blockedPipes = null; // Those that must drain before more flows.
  this.flowing = null;
  this.readable = true;
  this.ended = this.endEmitted = this.dataEmitted = false;
  this.reading = false; // _read() has yet to push.
  this.needReadable = this.emittedReadable = this.readableListening = false;
  this.isPaused = this.resumeScheduled = this.readingMore = false;
  this.decoder = this.encoding = null;
  if (options?.encoding) decodeWith(this, options.encoding);
}

function decodeWith(state, encoding) {
  state.decoder = new (require('string_decoder').StringDecoder)(encoding);
  state.encoding = state.decoder.encoding;
}

function Readable(options) {
  if (!(this instanceof Readable)) return new Readable(options);
  this._readableState = new ReadableState(options, this, false);
  base.begin(this, options, ['read', 'destroy', 'construct'], startReading);
}
Object.setPrototypeOf(Readable.prototype, Stream.prototype);
Object.setPrototypeOf(Readable, Stream);

function startReading(stream) {
  if (stream._readableState.needReadable) readAheadSoon(stream, stream._readableState);
}

const wantsMore = (state) => !state.ended && (state.length < state.highWaterMark || state.length === 0);

function readAheadSoon(stream, state) {
  if (state.readingMore || state.reading || !state.constructed) return;
  state.readingMore = true;
  nextTick(readAhead, stream, state);
}

function readAhead(stream, state) {
  while (!state.reading && wantsMore(state) && (state.highWaterMark > 0 || state.flowing)) {
    const before = state.length;
    stream.read(0);
    if (state.length === before) break;
  }
  state.readingMore = false;
}

function announceSoon(stream, state) {
  state.needReadable = false;
  if (state.emittedReadable) return;
  state.emittedReadable = true;
  nextTick(announce, stream, state);
}

function announce(stream, state) {
  if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) {
    stream.emit('readable');
    state.emittedReadable = false;
  }
  if (!state.flowing && !state.ended && state.length <= state.highWaterMark) state.needReadable = true;
  flow(stream, state);
}

function flow(stream, state) {
  while (state.flowing && stream.read() !== null);
}

function emitData(stream, state, chunk) {
  state.dataEmitted = true;
  stream.emit('data', chunk);
}

function accept(stream, state, chunk, isFirst) {
  if (state.flowing && state.length === 0 && !state.sync && stream._events.data !== undefined) {
    state.blockedPipes = null;
    emitData(stream, state, chunk);
  } else {
    state.length += state.objectMode ? 1 : chunk.length;
    if (isFirst) state.buffer.unshift(chunk);
    else state.buffer.push(chunk);
    if (state.needReadable) announceSoon(stream, state);
  }
  readAheadSoon(stream, state);
}

function acceptEnd(stream, state) {
  state.reading = false;
  if (state.ended) return false;
  const rest = state.decoder?.end();
  if (rest) {
    state.buffer.push(rest);
    state.length += state.objectMode ? 1 : rest.length;
  }
  state.ended = true;
  if (state.sync) {
    announceSoon(stream, state);
  } else {
    state.needReadable = false;
    state.emittedReadable = true;
    announce(stream, state);
  }
  return false;
}

// Gives a Buffer, or a string that is already in the stream's encoding; null after a failure.
function toChunk(stream, state, chunk, encoding) {
  if (typeof chunk === 'string') {
    encoding ||= state.defaultEncoding;
    return encoding === state.encoding ? chunk : Buffer.from(chunk, encoding);
  }
  if (ArrayBuffer.isView(chunk)) return base.asBuffer(chunk);
  if (chunk === undefined) return '';
  fail(stream, require('internal/errors').ERR_INVALID_ARG_TYPE('chunk', base.CHUNK_TYPES, chunk));
  return null;
}

// How much a read of `size` gets now. NaN asks for whatever there is.
function available(state, size) {
  if (size <= 0 || state.length === 0) return 0;
  if (state.objectMode) return 1;
  if (Number.isNaN(size)) return state.flowing || state.decoder === null ? state.buffer.first.length : state.length;
  return size <= state.length ? size : state.ended ? state.length : 0;
}

function take(state, size) {
  const { buffer } = state;
  state.length -= size;
  if (state.objectMode || buffer.first.length === size) return buffer.shift();
  const parts = [];
  for (let left = size; left > 0; left -= parts.at(-1).length) {
    const { first } = buffer;
    parts.push(first.length <= left ? buffer.shift() : first.slice(0, left));
    if (first.length > left) buffer.first = first.slice(left);
  }
  return parts.length === 1 ? parts[0] : state.decoder ? parts.join('') : Buffer.concat(parts, size);
}

function askForData(stream, state) {
  state.reading = state.sync = true;
  if (state.length === 0) state.needReadable = true;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
  }
  state.sync = false;
}

function endSoon(stream, state) {
  if (!state.endEmitted) nextTick(emitEnd, stream, state);
}

function emitEnd(stream, state) {
  if (state.errored || state.closeEmitted || state.endEmitted || state.length > 0) return;
  state.endEmitted = true;
  stream.emit('end');
  const output = stream._writableState;
  if (stream.writable && stream.allowHalfOpen === false) nextTick(() => stream.writable && stream.end());
  else if (state.autoDestroy && (!output || (output.autoDestroy && (output.finished || !output.writable))))
    stream.destroy();
}

function resumeNow(stream, state) {
  if (!state.reading) stream.read(0);
  state.resumeScheduled = false;
  stream.emit('resume');
  flow(stream, state);
  if (state.flowing && !state.reading) stream.read(0);
}

function reviewListeners(stream, state) {
  state.readableListening = stream.listenerCount('readable') > 0;
  if (state.resumeScheduled && !state.isPaused) state.flowing = true;
  else if (stream.listenerCount('data') > 0) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

const methods = {
  ...base.commonMethods,
  destroy: base.destroy,

  _read() {
    throw require('internal/errors').ERR_METHOD_NOT_IMPLEMENTED('_read()');
  },

  push(chunk, encoding) {
    const state = this._readableState;
    if (chunk === null) return acceptEnd(this, state);
    if (!state.objectMode && (chunk = toChunk(this, state, chunk, encoding)) === null) return false;
    if (state.objectMode || chunk.length > 0) {
      if (state.ended) fail(this, streamError('ERR_STREAM_PUSH_AFTER_EOF'));
      if (state.ended || state.destroyed || state.errored) return false;
      if (state.decoder !== null && typeof chunk !== 'string') chunk = state.decoder.write(chunk);
    }
    state.reading = false;
    if (state.objectMode || chunk.length > 0) accept(this, state, chunk, false);
    else readAheadSoon(this, state);
    return wantsMore(state);
  },

  unshift(chunk, encoding) {
    const state = this._readableState;
    if (chunk === null) return acceptEnd(this, state);
    if (!state.objectMode) {
      if ((chunk = toChunk(this, state, chunk, encoding)) === null) return false;
      if (chunk.length === 0) return wantsMore(state);
      if (state.encoding !== null) chunk = chunk.toString(state.encoding);
    }
    if (state.endEmitted) fail(this, streamError('ERR_STREAM_UNSHIFT_AFTER_END_EVENT'));
    else if (state.destroyed || state.errored) return false;
    else accept(this, state, chunk, true);
    return wantsMore(state);
  },

  read(wanted) {
    const state = this._readableState;
    const asked = wanted === undefined ? NaN : Number.isInteger(wanted) ? wanted : parseInt(wanted, 10);
    if (asked > state.highWaterMark) {
      if (asked > MAX_HIGH_WATER_MARK) require('internal/validate').outOfRange('size', '<= 1GiB', asked);
      state.highWaterMark = 2 ** Math.ceil(Math.log2(asked));
    }
    if (asked !== 0) state.emittedReadable = false;
    if (state.ended && state.length === 0) {
      endSoon(this, state);
      return null;
    }
    if (asked === 0 && state.needReadable && !wantsMore(state)) {
      announceSoon(this, state);
      return null;
    }

    let size = available(state, asked);
    const isLow = state.needReadable || state.length === 0 || state.length - size < state.highWaterMark;
    if (isLow && state.constructed && !(state.ended || state.reading || state.destroyed || state.errored)) {
      askForData(this, state);
      if (!state.reading) size = available(state, asked);
    }

    const chunk = size > 0 ? take(state, size) : null;
    if (size > 0) state.blockedPipes = null;
    else if (state.length <= state.highWaterMark) state.needReadable = true;
    if (state.length === 0) {
      if (!state.ended) state.needReadable = true;
      else if (asked !== size) endSoon(this, state);
    }
    if (chunk !== null && !state.errorEmitted && !state.closeEmitted) emitData(this, state, chunk);
    return chunk;
  },

  setEncoding(encoding) {
    const state = this._readableState;
    decodeWith(state, encoding);
    const text = state.buffer
      .takeAll()
      .map((chunk) => state.decoder.write(chunk))
      .join('');
    if (text !== '') state.buffer.push(text);
    state.length = state.objectMode ? state.buffer.length : text.length;
    return this;
  },

  on(name, listener) {
    Stream.prototype.on.call(this, name, listener);
    const state = this._readableState;
    if (name === 'data') {
      state.readableListening = this.listenerCount('readable') > 0;
      if (state.flowing !== false) this.resume();
    } else if (name === 'readable' && !state.endEmitted && !state.readableListening) {
      state.readableListening = state.needReadable = true;
      state.flowing = state.emittedReadable = false;
      if (state.length > 0) announceSoon(this, state);
      else if (!state.reading) nextTick(() => this.read(0));
    }
    return this;
  },

  removeListener(name, listener) {
    Stream.prototype.removeListener.call(this, name, listener);
    if (name === 'readable') nextTick(reviewListeners, this, this._readableState);
    return this;
  },

  removeAllListeners(...names) {
    Stream.prototype.removeAllListeners.apply(this, names);
    if (names[0] === 'readable' || names[0] === undefined) nextTick(reviewListeners, this, this._readableState);
    return this;
  },

  resume() {
    const state = this._readableState;
    if (state.destroyed) return this;
    if (!state.flowing) {
      state.flowing = !state.readableListening;
      if (!state.resumeScheduled) nextTick(resumeNow, this, state);
      state.resumeScheduled = true;
    }
    state.isPaused = false;
    return this;
  },

  pause() {
    const state = this._readableState;
    if (state.destroyed) return this;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit('pause');
    }
    state.isPaused = true;
    return this;
  },

  isPaused() {
    return this._readableState.isPaused || this._readableState.flowing === false;
  },

  pipe(destination, options) {
    return require('internal/streams/pipe')(this, destination, options);
  },

  unpipe(destination) {
    const { pipes } = this._readableState;
    const index = pipes.indexOf(destination);
    const removed = !destination ? pipes.splice(0) : index < 0 ? [] : pipes.splice(index, 1);
    if (removed.length > 0 && pipes.length === 0) this.pause();
    for (const each of removed) each.emit('unpipe', this, { hasUnpiped: false });
    return this;
  },

  wrap(source) {
    let isPaused = false;
    source.on('data', (chunk) => {
      if (this.push(chunk) || !source.pause) return;
      isPaused = true;
      source.pause();
    });
    source.on('end', () => this.push(null));
    source.on('error', (error) => fail(this, error));
    for (const name of ['close', 'destroy']) source.on(name, () => this.destroy());
    this._read = () => {
      const wasPaused = isPaused;
      isPaused = false;
      if (wasPaused) source.resume?.();
    };
    for (const key of Object.keys(source)) {
      if (this[key] === undefined && typeof source[key] === 'function') this[key] = source[key].bind(source);
    }
    return this;
  },

  iterator(options = {}) {
    require('internal/validate').validateObject(options, 'options');
    return require('internal/streams/iteration').iterate(this, options);
  },

  [Symbol.asyncIterator]() {
    return require('internal/streams/iteration').iterate(this);
  },

  compose(stream, options) {
    const composed = require('internal/streams/compose').compose(this, stream);
    return options?.signal ? require('internal/streams/finished').addAbortSignal(options.signal, composed) : composed;
  },
};
Object.assign(Readable.prototype, methods, { addListener: methods.on, off: methods.removeListener });

const operators = () => require('internal/streams/operators');
for (const name of [
  'drop',
  'filter',
  'flatMap',
  'map',
  'take',
  'every',
  'find',
  'forEach',
  'reduce',
  'some',
  'toArray',
]) {
  const { [name]: value } = {
    [name](...args) {
      return operators()[name](this, ...args);
    },
  };
  Object.defineProperty(Readable.prototype, name, { value, writable: true, configurable: true });
}

base.defineGetters(
  Readable.prototype,
  '_readableState',
  {
    ...base.commonGetters,
    readable: (state) => state.readable && !state.destroyed && !state.errorEmitted && !state.endEmitted,
    readableAborted: (state) => state.readable && (state.destroyed || state.errored !== null) && !state.endEmitted,
    readableBuffer: (state) => state.buffer.toArray(),
    readableDidRead: (state) => state.dataEmitted,
    readableEncoding: (state) => state.encoding,
    readableEnded: (state) => state.endEmitted,
    readableFlowing: (state) => state.flowing,
    readableHighWaterMark: (state) => state.highWaterMark,
    readableLength: (state) => state.length,
    readableObjectMode: (state) => state.objectMode,
  },
  {
    ...base.commonSetters,
    readable: (state, value) => (state.readable = Boolean(value)),
    readableFlowing: (state, value) => (state.flowing = value),
  },
);

Readable.ReadableState = ReadableState;
Readable.from = (iterable, options) => require('internal/streams/iteration').from(Readable, iterable, options);
Readable.wrap = (source, options) => {
  const objectMode = source.readableObjectMode ?? source.objectMode ?? true;
  const destroy = (error, callback) => {
    require('internal/streams/finished').destroyAny(source, error);
    callback(error);
  };
  return new Readable({ objectMode, ...options, destroy }).wrap(source);
};
require('internal/unsupported').unsupported('Readable', 'fromWeb toWeb', Readable);

module.exports = { Readable, ReadableState, startReading };
