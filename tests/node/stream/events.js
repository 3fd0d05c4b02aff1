// The order of events and callbacks, tick by tick.
'use strict';
const { Readable, Writable, Duplex, Transform, PassThrough, finished, pipeline, addAbortSignal } = require('stream');
let log;
const note = (...parts) => void log.push(parts.map((part) => part?.code ?? part?.message ?? `${part}`).join(':'));
function watch(stream, name) {
  for (const event of ['end', 'finish', 'prefinish', 'close', 'error', 'drain', 'pause', 'resume', 'pipe', 'unpipe']) stream.on(event, (error) => note(`${name}.${event}`, ...(event === 'error' ? [error] : [])));
  return stream;
}
const counter = (limit, isAsync, options) => {
  let next = 0;
  return watch(new Readable({ highWaterMark: 2, ...options, read() {
    note('read');
    const push = () => this.push(next < limit ? `${next++}` : null);
    if (isAsync) process.nextTick(push);
    else push();
  } }), 'r');
};
const sink = (isAsync, options) => watch(new Writable({ highWaterMark: 2, write(chunk, encoding, callback) {
  note('write', chunk, encoding);
  const error = `${chunk}` === 'bad' ? new Error('refused') : null;
  if (isAsync) process.nextTick(callback, error);
  else callback(error);
}, ...options }), 'w');
const upper = (options) => watch(new Transform({ highWaterMark: 2, transform: (chunk, encoding, callback) => callback(null, `<${chunk}>`), flush: (callback) => callback(null, '!'), ...options }), 't');
const done = (name) => (...args) => note(name, ...args);

const cases = {
  flowing: (isAsync) => counter(3, isAsync).on('data', done('data')),
  paused(isAsync) {
    const stream = counter(5, isAsync).on('readable', () => { for (let chunk; (chunk = stream.read(2)) !== null; ) note('got', chunk); });
  },
  pausedAll(isAsync) {
    const stream = counter(5, isAsync).on('readable', () => note('got', stream.read()));
  },
  pauseAndResume(isAsync) {
    const stream = counter(4, isAsync).on('data', (chunk) => (note(chunk), stream.pause(), setImmediate(() => stream.resume())));
  },
  writes(isAsync) {
    const stream = sink(isAsync);
    for (const chunk of ['a', 'bc', new Uint8Array([100])]) note(stream.write(chunk, done('written')), stream.writableLength);
    stream.once('drain', () => stream.end('e', done('ended')));
    if (!isAsync) stream.end(done('ended'));
  },
  corked(isAsync) {
    const stream = sink(isAsync, { writev: (chunks, callback) => (note('writev', chunks.length), callback()), final: (callback) => (note('final'), isAsync ? setImmediate(callback) : callback()) });
    stream.cork(), stream.write('a', done('a')), stream.write('b', done('b')), stream.end();
  },
  failedWrite(isAsync) {
    const stream = sink(isAsync);
    stream.write('bad', done('first')), stream.write('x', done('second')), stream.end(done('ended'));
  },
  afterEnd: (isAsync) => sink(isAsync).end('a').write('b', done('late')),
  destroyed(isAsync) {
    const stream = sink(isAsync);
    stream.write('a', done('a')), stream.write('b', done('b')), stream.destroy(new Error('stop')), stream.write('c', done('c'));
  },
  construct: (isAsync) => sink(isAsync, { construct: (callback) => (note('construct'), setImmediate(callback)) }).end('a'),
  failedConstruct: (isAsync) => counter(1, isAsync, { construct: (callback) => callback(new Error('no')), destroy: (error, callback) => (note('destroy'), callback(error)) }).resume(),
  piped: (isAsync) => counter(5, !isAsync).pipe(sink(isAsync)),
  transformed: (isAsync) => counter(3, isAsync).pipe(upper()).pipe(sink(isAsync)),
  forked(isAsync) {
    const source = counter(4, isAsync);
    source.pipe(sink(true)), source.pipe(sink(false));
  },
  halfOpen: () => watch(new Duplex({ allowHalfOpen: false, read() { this.push(null); }, write() {} }), 'd').resume(),
  pipeline: (isAsync) => pipeline(counter(2, isAsync), upper(), sink(isAsync), done('done')),
  failedPipeline: (isAsync) => pipeline(counter(9, isAsync), upper({ transform: (chunk, encoding, callback) => callback(new Error('broken')) }), sink(isAsync), done('done')),
  finished(isAsync) {
    finished(counter(1, isAsync).resume(), done('read'));
    finished(sink(isAsync).destroy(), done('cut'));
    finished(sink(isAsync, { autoDestroy: false }).end('a'), done('written'));
  },
  aborted: (isAsync) => addAbortSignal(AbortSignal.abort(), counter(1, isAsync)),
  decoded() {
    const stream = watch(new PassThrough(), 'p').setEncoding('utf8');
    for (const byte of Buffer.from('é€')) stream.write(Buffer.of(byte));
    stream.unshift('<');
    note(stream.read(2), stream.end().read(), stream.read());
  },
  misused() {
    for (const action of [() => sink().write(null), () => sink().write(1), () => sink().write('a', 'x'), () => new Writable().write('a'), () => new Readable({ highWaterMark: -1 }), () => counter().push(1), () => watch(new Readable(), 'r').read(), () => sink().pipe()]) {
      try { action(); } catch (error) { note('threw', error); }
    }
  },
};
(async () => {
  for (const name in cases) {
    for (const isAsync of cases[name].length > 0 ? [false, true] : [false]) {
      log = [];
      cases[name](isAsync);
      for (let turn = 0; turn < 8; turn++) await new Promise(setImmediate);
      console.log(name, isAsync, log.join(' '));
    }
  }
})();
