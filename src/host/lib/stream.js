// https://nodejs.org/api/stream.html
'use strict';

const { defineLazily, defineLazy } = require('internal/lazy');
const { Stream, asBuffer, defaultMarks } = require('internal/streams/base');

const kPromisified = Symbol.for('nodejs.util.promisify.custom');
const check = () => require('internal/validate');

function pipeline(...args) {
  return require('internal/streams/pipeline').pipeline(...args);
}

function finished(stream, options, callback) {
  return require('internal/streams/finished').finished(stream, options, callback);
}

for (const fn of [pipeline, finished]) {
  Object.defineProperty(fn, kPromisified, { enumerable: true, get: () => require('stream/promises')[fn.name] });
}

module.exports = Object.assign(Stream, {
  Stream,
  ...require('internal/streams/duplex'),
  Readable: require('internal/streams/readable').Readable,
  Writable: require('internal/streams/writable').Writable,
  finished,
  pipeline,
  compose: (...stages) => require('internal/streams/compose').compose(...stages),
  destroy: (stream, error) => require('internal/streams/finished').destroyAny(stream, error),
  getDefaultHighWaterMark: (objectMode) => defaultMarks[objectMode ? 'objects' : 'bytes'],
  setDefaultHighWaterMark(objectMode, value) {
    check().validateInteger(value, 'value', 0);
    defaultMarks[objectMode ? 'objects' : 'bytes'] = value;
  },
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: (value) => binding('types').isUint8Array(value),
  _uint8ArrayToBuffer: asBuffer,
});

defineLazily(Stream, 'internal/streams/finished', [
  'addAbortSignal',
  'isDestroyed',
  'isDisturbed',
  'isErrored',
  'isReadable',
  'isWritable',
]);
defineLazy(Stream, 'promises', () => require('stream/promises'));
