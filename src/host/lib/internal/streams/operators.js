// The methods that a Readable has in common with an array. https://nodejs.org/api/stream.html#readablemapfn-options
'use strict';

const Queue = require('internal/queue');
const { abortError } = require('internal/streams/base');
const { Readable } = require('internal/streams/readable');
const check = require('internal/validate');

const SKIP = Symbol('skip');

function signalOf(options) {
  if (options !== undefined && options !== null) check.validateObject(options, 'options');
  check.validateAbortSignal(options?.signal ?? undefined, 'options.signal');
  return options?.signal;
}

function throwIfAborted(signal) {
  if (signal?.aborted) throw abortError({ cause: signal.reason });
}

async function* chunksOf(stream, signal) {
  throwIfAborted(signal);
  for await (const chunk of stream) {
    throwIfAborted(signal);
    yield chunk;
  }
}

// In order, with up to `concurrency` calls under way.
function results(stream, fn, options, combine = (result) => result) {
  check.validateFunction(fn, 'fn');
  const signal = AbortSignal.any([signalOf(options) ?? []].flat());
  const concurrency = Math.floor(options?.concurrency ?? 1);
  check.validateInteger(concurrency, 'options.concurrency', 1);
  return (async function* () {
    const chunks = chunksOf(stream, signal);
    const running = new Queue();
    let next; // A chunk that was asked for: it may be long in coming, and results do not wait for it.
    try {
      for (let isDone = false; !isDone || running.length > 0; ) {
        if (!isDone && running.length < concurrency) (next ??= chunks.next()).catch(() => {});
        const step = await Promise.race([running.first, next].filter(Boolean));
        if ('result' in step) {
          running.shift();
          if (step.result !== SKIP) yield step.result;
          continue;
        }
        next = undefined;
        isDone = step.done;
        if (isDone) continue;
        const call = (async () => ({ result: combine(await fn(step.value, { signal }), step.value) }))();
        call.catch(() => {}); // It is awaited in its turn.
        running.push(call);
      }
    } finally {
      if (next === undefined) await chunks.return();
      else stream.destroy();
    }
  })();
}

async function findResult(stream, fn, options, wanted) {
  const pick = (result, chunk) => (Boolean(result) === wanted ? { chunk } : SKIP);
  for await (const found of results(stream, fn, options, pick)) return found;
  return undefined;
}

function countOf(number) {
  const count = Number(number) || 0;
  if (count < 0) check.outOfRange('number', '>= 0', count);
  return count;
}

module.exports = {
  map: (stream, fn, options) => Readable.from(results(stream, fn, options)),
  filter: (stream, fn, options) =>
    Readable.from(results(stream, fn, options, (keeps, chunk) => (keeps ? chunk : SKIP))),
  find: async (stream, fn, options) => (await findResult(stream, fn, options, true))?.chunk,
  some: async (stream, fn, options) => (await findResult(stream, fn, options, true)) !== undefined,
  every: async (stream, fn, options) => (await findResult(stream, fn, options, false)) === undefined,
  forEach: async (stream, fn, options) => void (await results(stream, fn, options, () => SKIP).next()),
  toArray: async (stream, options) => Array.fromAsync(chunksOf(stream, signalOf(options))),

  flatMap(stream, fn, options) {
    const lists = results(stream, fn, options);
    return Readable.from(
      (async function* () {
        for await (const list of lists) yield* list;
      })(),
    );
  },

  drop(stream, number, options) {
    let left = countOf(number);
    return Readable.from(results(stream, (chunk) => (left-- > 0 ? SKIP : chunk), { signal: signalOf(options) }));
  },

  take(stream, number, options) {
    const chunks = chunksOf(stream, signalOf(options));
    let left = countOf(number);
    return Readable.from(
      (async function* () {
        for await (const chunk of chunks) {
          if (left-- > 0) yield chunk;
          if (left <= 0) return;
        }
      })(),
    );
  },

  async reduce(stream, reducer, ...rest) {
    check.validateFunction(reducer, 'reducer');
    const signal = signalOf(rest[1]) ?? new AbortController().signal;
    let total = rest.length > 0 ? rest[0] : SKIP;
    for await (const chunk of chunksOf(stream, signal))
      total = total === SKIP ? chunk : await reducer(total, chunk, { signal });
    if (total !== SKIP) return total;
    throw require('internal/errors').codedError(
      TypeError,
      'ERR_MISSING_ARGS',
      'Reduce of an empty stream requires an initial value',
    );
  },
};
