// What fs/promises and FileHandle share.
'use strict';

const { checkAborted, getOptions, isDescriptor } = require('internal/fs/arguments');
const work = require('internal/fs/callbacks');
const { closeSync } = require('internal/fs/contents').sync;

function promised(start) {
  return new Promise((resolve, reject) => start((error, result) => (error ? reject(error) : resolve(result))));
}

const readFile = (file, options) => promised((done) => work.readFile(file, options, done));

async function writeChunks(file, chunks, options, defaultFlag) {
  const { encoding, flag, flush, mode, signal } = getOptions(options);
  checkAborted(signal);
  const fd = isDescriptor(file) ? file : await promised((done) => work.open(file, flag || defaultFlag, mode, done));
  try {
    for await (const chunk of chunks) {
      const data = typeof chunk === 'string' || ArrayBuffer.isView(chunk) ? chunk : Buffer.from(chunk);
      await writeFile(fd, data, { encoding, signal }, defaultFlag);
    }
    if (flush) await promised((done) => work.flush(fd, false, done));
  } finally {
    if (fd !== file) closeSync(fd);
  }
}

function writeFile(file, data, options, defaultFlag) {
  const isIterable =
    typeof data === 'object' && !ArrayBuffer.isView(data) && (data?.[Symbol.asyncIterator] || data?.[Symbol.iterator]);
  if (isIterable) return writeChunks(file, data, options, defaultFlag);
  return promised((done) => work.writeWhole(file, data, options, defaultFlag, done));
}

module.exports = { promised, readFile, writeFile };
