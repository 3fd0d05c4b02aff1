// https://nodejs.org/api/stream.html#streamduplexfromsrc and #streamcomposestreams
'use strict';

const { Buffer } = require('internal/buffer');
const { abortError } = require('internal/streams/base');
const { Duplex, PassThrough } = require('internal/streams/duplex');
const { destroyAny, finished, hasReadableSide, hasWritableSide, isStream } = require('internal/streams/finished');
const { from, isIterable } = require('internal/streams/iteration');
const { runPipeline } = require('internal/streams/pipeline');
const check = require('internal/validate');

// Writes to one stream and reads from another; either may be missing. Writing has finished when `last` has.
function join(head, tail, last = head) {
  let onDrain;
  const duplex = new Duplex({
    writable: head !== undefined,
    readable: tail !== undefined,
    writableObjectMode: head?.writableObjectMode,
    readableObjectMode: tail?.readableObjectMode,
    write(chunk, encoding, callback) {
      if (head.write(chunk, encoding)) callback();
      else onDrain = callback;
    },
    final(callback) {
      finished(last, { readable: false }, callback);
      head.end();
    },
    read: () => tail.resume(),
    destroy(error, callback) {
      for (const stream of [head, tail, last]) destroyAny(stream, error);
      callback(error ?? (duplex.readableAborted || duplex.writableAborted ? abortError() : null));
    },
  });
  for (const stream of new Set([head, tail, last]))
    if (stream) finished(stream, (error) => error && duplex.destroy(error));
  head?.on('drain', () => {
    const callback = onDrain;
    onDrain = undefined;
    callback?.();
  });
  tail?.pause().on('end', () => duplex.push(null));
  tail?.on('data', (chunk) => duplex.push(chunk) || tail.pause());
  return duplex;
}

function fromFunction(fn, name) {
  const controller = new AbortController();
  const input = new PassThrough({ objectMode: true, highWaterMark: 1 });
  const result = fn(input[Symbol.asyncIterator](), { signal: controller.signal });
  let duplex;
  if (isStream(result)) return duplexFrom(result, name);
  if (isIterable(result)) {
    duplex = join(input, from(Duplex, result, { writable: false }));
  } else if (typeof result?.then === 'function') {
    const last = new PassThrough();
    result.then(
      () => last.end().resume(),
      (error) => last.destroy(error),
    );
    duplex = join(input, undefined, last);
  } else {
    throw require('internal/errors').ERR_INVALID_RETURN_VALUE('Iterable, AsyncIterable or AsyncFunction', name, result);
  }
  return duplex.on('close', () => controller.abort());
}

function duplexFrom(source, name) {
  if (hasReadableSide(source) && hasWritableSide(source)) return source;
  if (hasReadableSide(source)) return join(undefined, source);
  if (hasWritableSide(source)) return join(source, undefined);
  if (typeof source === 'function') return fromFunction(source, name);
  if (isIterable(source)) return from(Duplex, source, { writable: false });
  if (typeof source?.arrayBuffer === 'function') return duplexFrom(source.arrayBuffer().then(Buffer.from), name);
  if (typeof source?.then === 'function') return from(Duplex, [source], { writable: false });
  if (typeof source?.writable === 'object' || typeof source?.readable === 'object') {
    const side = (part) => (!part ? undefined : isStream(part) ? part : duplexFrom(part, name));
    return join(side(source.writable), side(source.readable));
  }
  const kinds = ['Blob', 'ReadableStream', 'WritableStream', 'Stream', 'Iterable', 'AsyncIterable', 'Function'];
  return check.wrongType(name, [...kinds, '{ readable, writable } pair', 'Promise'], source);
}

function compose(...stages) {
  if (stages.length === 0) throw require('internal/errors').ERR_MISSING_ARGS('streams');
  const streams = stages.map((stage, i) =>
    isStream(stage) && stages.length > 1 ? stage : duplexFrom(stage, `streams[${i}]`),
  );
  if (streams.length === 1) return streams[0];
  streams.forEach((stream, i) => {
    if (i < streams.length - 1 && !hasReadableSide(stream))
      check.wrongValue(`streams[${i}]`, stages[i], 'must be readable');
    if (i > 0 && !hasWritableSide(stream)) check.wrongValue(`streams[${i}]`, stages[i], 'must be writable');
  });
  const [head, last] = [streams[0], streams.at(-1)];
  const duplex = join(hasWritableSide(head) ? head : undefined, hasReadableSide(last) ? last : undefined, last);
  runPipeline(streams, (error) => (error || !(duplex.readable || duplex.writable)) && duplex.destroy(error));
  return duplex;
}

module.exports = { compose, duplexFrom };
