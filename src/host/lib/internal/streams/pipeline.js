// https://nodejs.org/api/stream.html#streampipelinesource-transforms-destination-callback
'use strict';

const process = require('process');
const { abortError, streamError } = require('internal/streams/base');
const { PassThrough } = require('internal/streams/duplex');
const { destroyAny, finished, hasReadableSide, isReadable, isStream } = require('internal/streams/finished');
const { isIterable, iterate } = require('internal/streams/iteration');
const check = require('internal/validate');

const isPremature = (error) => error?.code === 'ERR_STREAM_PREMATURE_CLOSE';

function wrongReturn(expected, name, value) {
  throw require('internal/errors').ERR_INVALID_RETURN_VALUE(expected, name, value);
}

function asIterable(source) {
  if (isIterable(source)) return source;
  return hasReadableSide(source)
    ? iterate(source)
    : check.wrongType('val', ['Readable', 'Iterable', 'AsyncIterable'], source);
}

async function pump(iterable, destination, ends) {
  let failure;
  let wake;
  const onDrain = () => wake?.();
  const changed = async () => {
    if (!failure) await new Promise((resolve) => (wake = resolve));
    if (failure) throw failure;
  };
  const stopWatching = finished(destination, { readable: false }, (error) => {
    failure = error;
    onDrain();
  });
  destination.on('drain', onDrain);
  try {
    if (destination.writableNeedDrain) await changed();
    for await (const chunk of iterable) if (!destination.write(chunk)) await changed();
    if (!ends) return;
    destination.end();
    await changed();
  } finally {
    stopWatching();
    destination.removeListener('drain', onDrain);
  }
}

// Joins the stages, and reports once when all the links between them are done. The first failure destroys every stream.
class Pipeline {
  #callback;
  #controller; // For stages that are functions.
  #abortWatch;
  #error;
  #value;
  #pending = 0;
  #unfinished = new Set();
  #releases = []; // So that a last stream which can still be read is left with no listener of ours.

  constructor(callback, signal) {
    this.#callback = callback;
    check.validateAbortSignal(signal, 'options.signal');
    if (signal)
      this.#abortWatch = require('events').addAbortListener(signal, () =>
        this.#fail(abortError({ cause: signal.reason })),
      );
  }

  #fail(error) {
    if (!this.#error || isPremature(this.#error)) this.#error = error;
    for (const stream of this.#unfinished) destroyAny(stream, this.#error);
    this.#unfinished.clear();
    this.#controller?.abort();
  }

  // Gives the callback of one more thing to wait for.
  #expect() {
    this.#pending++;
    return (error) => {
      if (error) this.#fail(error);
      if (--this.#pending > 0) return;
      this.#abortWatch?.[Symbol.dispose]();
      this.#controller?.abort();
      if (!this.#error) for (const release of this.#releases) release();
      process.nextTick(this.#callback, this.#error, this.#value);
    };
  }

  #watch(stream, isFirst, isLast, ends) {
    const onError = (error) => error && error.name !== 'AbortError' && !isPremature(error) && this.#fail(error);
    let stopWatching;
    if (ends) {
      this.#unfinished.add(stream);
      stopWatching = finished(
        stream,
        { readable: !isLast, writable: !isFirst },
        (error) => error || this.#unfinished.delete(stream),
      );
    }
    stream.on('error', onError);
    if (!isLast || !isReadable(stream)) return;
    this.#releases.push(() => {
      stopWatching?.();
      stream.removeListener('error', onError);
    });
  }

  #pump(iterable, destination, ends) {
    const done = this.#expect();
    pump(iterable, destination, ends && !destination._isStdio).then(() => done(), done);
  }

  #pipe(source, destination, ends) {
    if (destination.closed || destination.destroyed) throw streamError('ERR_STREAM_UNABLE_TO_PIPE');
    let hasEnded = false;
    const onEnd = () => {
      hasEnded = true;
      destination.end();
    };
    const waitsForDestination = ends && !destination._isStdio;
    source.pipe(destination, { end: false });
    destination.on(
      'close',
      () => waitsForDestination && !hasEnded && this.#fail(streamError('ERR_STREAM_PREMATURE_CLOSE')),
    );
    if (waitsForDestination && source.readableEnded) process.nextTick(onEnd);
    else if (waitsForDestination) source.once('end', onEnd);
    finished(source, { readable: true, writable: false }, this.#expect());
    if (!waitsForDestination) return;
    const stopWatching = finished(destination, { readable: false, writable: true }, this.#expect());
    if (isReadable(destination)) this.#releases.push(stopWatching);
  }

  // What the last stage gives, if that is a function, can be read from a stream.
  #collect(result, ends) {
    const output = new PassThrough({ objectMode: true });
    this.#watch(output, false, true, true);
    if (typeof result?.then === 'function') {
      const done = this.#expect();
      result.then((value) => {
        this.#value = value;
        if (value !== undefined && value !== null) output.write(value);
        if (ends) output.end();
        done();
      }, done);
    } else {
      this.#pump(
        result?.[Symbol.asyncIterator] ? result : wrongReturn('AsyncIterable or Promise', 'destination', result),
        output,
        ends,
      );
    }
    return output;
  }

  run(stages, endsLast) {
    let previous;
    stages.forEach((stage, index) => {
      const isLast = index === stages.length - 1;
      const ends = !isLast || endsLast;
      if (typeof stage === 'function') {
        const options = { signal: (this.#controller ??= new AbortController()).signal };
        const result = index === 0 ? stage(options) : stage(asIterable(previous), options);
        if (index === 0 && !isIterable(result)) wrongReturn('Iterable, AsyncIterable or Stream', 'source', result);
        if (index > 0 && !isLast && !result?.[Symbol.asyncIterator])
          wrongReturn('AsyncIterable', `transform[${index - 1}]`, result);
        previous = isLast ? this.#collect(result, ends) : result;
        return;
      }
      if (!isStream(stage) && !(index === 0 && isIterable(stage)))
        stage = require('internal/streams/compose').duplexFrom(stage, 'body');
      if (isStream(stage)) this.#watch(stage, index === 0, isLast, ends);
      if (index > 0 && hasReadableSide(previous)) this.#pipe(previous, stage, ends);
      else if (index > 0) this.#pump(asIterable(previous), stage, ends);
      previous = stage;
    });
    return previous;
  }
}

function runPipeline(args, callback, options) {
  const stages = args.length === 1 && Array.isArray(args[0]) ? args[0] : args;
  if (stages.length < 2) throw require('internal/errors').ERR_MISSING_ARGS('streams');
  return new Pipeline(callback, options?.signal).run(stages, options?.end !== false);
}

function pipeline(...args) {
  check.validateFunction(args.at(-1), 'streams[stream.length - 1]');
  const callback = args.pop();
  return runPipeline(args, callback);
}

module.exports = { pipeline, runPipeline };
