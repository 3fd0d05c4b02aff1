// How far along a stream is. It may be of another implementation, such as the readable-stream package, or only an
// emitter that behaves like one. https://nodejs.org/api/stream.html#streamfinishedstream-options-callback
'use strict';

const process = require('process');
const { abortError, streamError } = require('internal/streams/base');
const check = require('internal/validate');

const has = (stream, method) => typeof stream?.[method] === 'function' && typeof stream.on === 'function';
const either = (stream, flag) => stream._writableState?.[flag] || stream._readableState?.[flag];

const isStream = (stream) =>
  Boolean(stream?._readableState || stream?._writableState) || has(stream, 'write') || has(stream, 'pipe');

const hasReadableSide = (stream) =>
  has(stream, 'pipe') &&
  (!stream._writableState || (Boolean(stream._readableState) && stream._readableState.readable !== false));

const hasWritableSide = (stream) =>
  has(stream, 'write') &&
  (!stream._readableState || (Boolean(stream._writableState) && stream._writableState.writable !== false));

const isDestroyed = (stream) => (isStream(stream) ? Boolean(stream.destroyed || either(stream, 'destroyed')) : null);

function isReadable(stream) {
  if (typeof stream?.readable !== 'boolean') return null;
  return hasReadableSide(stream) && stream.readable && !isDestroyed(stream) && !stream._readableState?.endEmitted;
}

function isWritable(stream) {
  if (typeof stream?.writable !== 'boolean') return null;
  return hasWritableSide(stream) && stream.writable && !isDestroyed(stream) && !stream._writableState?.ended;
}

// Whether a side has done all that it was given, even if it has yet to say so.
const isExhausted = (state) => Boolean(state?.ended && state.length === 0 && !state.errored);

const checkStream = (stream) =>
  isStream(stream) || check.wrongType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);

function finished(stream, options, callback) {
  if (callback === undefined && typeof options === 'function') [options, callback] = [undefined, options];
  options ??= {};
  check.validateObject(options, 'options');
  check.validateFunction(callback, 'callback');
  check.validateAbortSignal(options.signal, 'options.signal');
  checkStream(stream);

  const { _readableState: input, _writableState: output } = stream;
  const { readable = hasReadableSide(stream), writable = hasWritableSide(stream), signal } = options;
  const state = output ?? input;
  const watchesAll = readable === hasReadableSide(stream) && writable === hasWritableSide(stream);
  let awaitsClose = Boolean(watchesAll && state?.autoDestroy && state.emitClose && state.closed === false);
  let isRead = !readable || isExhausted(input);
  let isWritten = !writable || isExhausted(output);
  let isOver = false;
  let abortWatch;

  function report(...args) {
    if (isOver) return;
    isOver = true;
    abortWatch?.[Symbol.dispose]();
    callback.apply(stream, args);
  }

  function onSideDone() {
    if (stream.destroyed) awaitsClose = false;
    if (!awaitsClose && isRead && isWritten) report();
  }

  function onClose() {
    const error = either(stream, 'errored');
    const isCutShort =
      (!isRead && has(stream, 'resume') && !isExhausted(input)) ||
      (!isWritten && !output?.finished && !isExhausted(output));
    if (error && error !== true) report(error);
    else if (isCutShort) report(streamError('ERR_STREAM_PREMATURE_CLOSE'));
    else report();
  }

  const listeners = {
    end() {
      isRead = true;
      if (!output && stream.writable === false) isWritten = true;
      onSideDone();
    },
    finish() {
      isWritten = true;
      onSideDone();
    },
    ...(options.error !== false && { error: report }),
    close() {
      if (!output && stream.writable === false) isWritten = true;
      onClose();
    },
  };
  for (const name in listeners) stream.on(name, listeners[name]);

  const isAlreadyDone = () =>
    (!readable &&
      (isWritten || isWritable(stream) === false) &&
      !output?.pendingcb &&
      !(awaitsClose && !isReadable(stream))) ||
    (!writable && (isRead || isReadable(stream) === false) && !(awaitsClose && !isWritable(stream)));
  if (either(stream, 'closed')) process.nextTick(onClose);
  else if (either(stream, 'errorEmitted')) awaitsClose || process.nextTick(onClose);
  else if (isAlreadyDone()) process.nextTick(onClose);

  const onAbort = () => report(abortError({ cause: signal.reason }));
  if (signal?.aborted) process.nextTick(onAbort);
  else if (signal) abortWatch = require('events').addAbortListener(signal, onAbort);

  return () => {
    isOver = true;
    abortWatch?.[Symbol.dispose]();
    for (const name in listeners) stream.removeListener(name, listeners[name]);
  };
}

function destroyAny(stream, error) {
  if (!stream || isDestroyed(stream)) return;
  if (!error && (isReadable(stream) || isWritable(stream))) error = abortError();
  if (typeof stream.destroy === 'function') return void stream.destroy(error);
  if (typeof stream.close === 'function') return void stream.close();
  process.nextTick(() => {
    if (error) stream.emit('error', error);
    stream.emit('close');
  });
}

function addAbortSignal(signal, stream) {
  check.validateAbortSignal(signal ?? null, 'signal');
  checkStream(stream);
  const onAbort = () => stream.destroy(abortError({ cause: signal.reason }));
  if (signal.aborted) onAbort();
  else finished(stream, require('events').addAbortListener(signal, onAbort)[Symbol.dispose]);
  return stream;
}

module.exports = {
  addAbortSignal,
  destroyAny,
  finished,
  hasReadableSide,
  hasWritableSide,
  isDestroyed,
  isExhausted,
  isReadable,
  isStream,
  isWritable,
  isDisturbed: (stream) => Boolean(stream?.readableDidRead || stream?.readableAborted),
  isErrored: (stream) => Boolean(stream && (either(stream, 'errorEmitted') || either(stream, 'errored'))),
};
