// https://nodejs.org/api/process.html#processstdin
'use strict';

exports.create = () => {
  const kind = binding('process').kindOfDescriptor(0);
  if (kind === 'file') return new (require('fs').ReadStream)(null, { fd: 0, autoClose: false });
  if (kind === 'unknown') return Object.assign(require('stream').Readable.from([], { objectMode: false }), { fd: 0 });

  const { Socket, setReading, stopReading } = require('internal/pipe');
  const stream = kind === 'tty' ? new (require('tty').ReadStream)(0) : new Socket(0, { writable: false });
  stream.fd = 0;
  // While it is paused, it must not keep the program alive.
  stream.on('pause', () => binding('process').nextTick(() => stream.readableFlowing || stopReading(stream)));
  stream.on('resume', () => stream.readableEnded || setReading(stream, true));
  return stream;
};
