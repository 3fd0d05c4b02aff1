// From a readable stream to an async iterator, and back.
'use strict';

const { Buffer } = require('internal/buffer');
const process = require('process');
const { streamError } = require('internal/streams/base');

async function* readAll(stream, destroysOnReturn) {
  const { destroyAny, finished } = require('internal/streams/finished');
  let ending; // Once the stream is over: its error, or null.
  let wake;
  const onChange = () => wake?.();
  stream.on('readable', onChange);
  const stopWatching = finished(stream, { writable: false }, (error) => {
    ending = error ?? null;
    onChange();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (ending === null) return;
      else if (ending !== undefined) throw ending;
      else await new Promise((resolve) => (wake = resolve));
    }
  } finally {
    const destroys =
      ending === undefined ? destroysOnReturn : stream._readableState.autoDestroy && (ending || destroysOnReturn);
    if (destroys) {
      destroyAny(stream, null);
    } else {
      stream.removeListener('readable', onChange);
      stopWatching();
    }
  }
}

function iterate(stream, options) {
  if (typeof stream.read !== 'function')
    stream = require('internal/streams/readable').Readable.wrap(stream, { objectMode: true });
  return Object.assign(readAll(stream, options?.destroyOnReturn !== false), { stream });
}

const isIterable = (value) => typeof (value?.[Symbol.asyncIterator] ?? value?.[Symbol.iterator]) === 'function';

function from(Class, iterable, options) {
  const isOneChunk = typeof iterable === 'string' || iterable instanceof Buffer;
  if (isOneChunk) iterable = [iterable];
  if (!isIterable(iterable)) require('internal/validate').wrongType('iterable', 'Iterable', iterable);
  const isAsync = Boolean(iterable[Symbol.asyncIterator]);
  const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const stream = new Class({ objectMode: true, highWaterMark: isOneChunk ? undefined : 1, ...options });
  let isPulling = false;

  async function pull() {
    isPulling = true;
    try {
      for (let wantsMore = true; wantsMore; ) {
        let { value, done } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void stream.push(null);
        if (typeof value?.then === 'function') value = await value;
        if (value === null) throw streamError('ERR_STREAM_NULL_VALUES');
        wantsMore = stream.push(value);
      }
      isPulling = false;
    } catch (error) {
      stream.destroy(error);
    }
  }

  async function close(error) {
    const canThrow = error !== undefined && error !== null && typeof iterator.throw === 'function';
    if (canThrow && (await iterator.throw(error)).done) return;
    await (await iterator.return?.())?.value;
  }

  stream._read = () => void (isPulling || pull());
  stream._destroy = (error, callback) => {
    close(error).then(
      () => process.nextTick(callback, error),
      (failure) => process.nextTick(callback, failure || error),
    );
  };
  return stream;
}

module.exports = { from, isIterable, iterate };
