'use strict';
const stream = require('stream');
const consumers = require('stream/consumers');
const { finished, pipeline } = require('stream/promises');
const { Readable, Writable, Duplex, PassThrough } = stream;
const numbers = () => Readable.from([1, 2, 3, 4]);
const collect = (list) => new Writable({ objectMode: true, highWaterMark: 1, write: (chunk, encoding, callback) => (list.push(chunk), setImmediate(callback)) });
async function* double(source) { for await (const chunk of source) yield chunk + chunk; }
async function* broken() { yield 1; throw new Error('broken'); }
const cases = [
  () => Array.fromAsync(Readable.from('whole')),
  () => Array.fromAsync(Readable.from(broken())),
  () => Readable.from([null]).toArray(),
  async (source = numbers()) => { for await (const chunk of source) if (chunk === 2) break; return source.destroyed; },
  async (source = numbers()) => { for await (const chunk of source.iterator({ destroyOnReturn: false })) if (chunk === 2) break; return source.toArray(); },
  async (list = []) => (await pipeline(numbers(), double, collect(list)), list),
  async (list = []) => (await pipeline(['a', 'b'], new PassThrough({ objectMode: true }), collect(list)), list),
  () => pipeline(numbers(), double, (source) => Array.fromAsync(source)),
  (sink = collect([])) => pipeline(broken, sink).catch((error) => [error.message, sink.destroyed]),
  async (sink = collect([])) => (await pipeline(numbers(), sink, { end: false }), sink.writableEnded),
  () => pipeline(new PassThrough(), collect([]), { signal: AbortSignal.abort() }),
  () => pipeline(numbers()),
  () => pipeline(numbers(), () => 1),
  (source = new PassThrough()) => (setImmediate(() => source.destroy()), pipeline(source, collect([]))),
  async (source = numbers()) => (await finished(source.resume()), await finished(source), [source.readable, stream.isReadable(source), stream.isDisturbed(source), stream.isErrored(source)]),
  () => finished(1),
  () => numbers().map(async (x) => x * 2, { concurrency: 3 }).filter((x) => x > 2).flatMap((x) => [x, x]).drop(1).take(3).toArray(),
  () => Promise.all([numbers().some((x) => x > 3), numbers().every((x) => x > 3), numbers().find((x) => x > 1), numbers().reduce((a, b) => a + b), numbers().forEach(() => {})]),
  () => numbers().map(() => { throw new Error('mapper'); }).toArray(),
  () => Readable.from([]).reduce(() => {}),
  () => stream.compose(double, double).end('a').toArray(),
  () => numbers().compose(double).toArray(),
  async (list = []) => (await finished(stream.compose(new PassThrough({ objectMode: true }), collect(list)).end(1)), list),
  async (list = []) => (await finished(Duplex.from(async (source) => { for await (const chunk of source) list.push(chunk); }).end(1)), list),
  () => Duplex.from(Promise.resolve('later')).toArray(),
  ([one, other] = stream.duplexPair()) => (one.end('across'), consumers.text(other)),
  () => Promise.all(['buffer', 'json', 'bytes', 'arrayBuffer'].map((name) => consumers[name](Readable.from(['[1', Buffer.from(']')])))),
  (old = new stream()) => (setImmediate(() => (old.emit('data', 'old'), old.emit('end'))), consumers.text(old.pipe(new PassThrough()))),
  () => [new PassThrough() instanceof Writable, new Readable() instanceof Writable, new Duplex() instanceof stream, stream.getDefaultHighWaterMark(false), new Duplex({ readableObjectMode: true }).readableHighWaterMark],
];
(async () => {
  for (const action of cases) console.log(await Promise.try(action).catch((error) => `${error.name} ${error.code} ${error.message}`));
})();
