// A pipe, a socket or a terminal that is already open, as a stream: `new Socket(fd, { readable, writable })`.
'use strict';

const handles = binding('handles');
const { Duplex } = require('stream');
const { Buffer, PlainBuffer } = require('internal/buffer');
const { errnoException } = require('internal/errors');

const EOF = -4095;
const kHandle = Symbol('handle');

function Socket(fd, options = {}, open = handles.openPipe) {
  Duplex.call(this, { allowHalfOpen: false, ...options });
  this.bytesRead = 0;
  this.bytesWritten = 0;
  const handle = open(fd, (chunk) => receive(this, chunk));
  if (typeof handle === 'number') throw errnoException(handle, 'open');
  this[kHandle] = handle;
  this._isReading = false;
}
Object.setPrototypeOf(Socket, Duplex);
Object.setPrototypeOf(Socket.prototype, Duplex.prototype);

function setReading(socket, isReading) {
  if (socket[kHandle] === undefined || socket._isReading === isReading) return;
  socket._isReading = isReading;
  const status = handles.setReading(socket[kHandle], isReading);
  if (status < 0) socket.destroy(errnoException(status, 'read'));
}

function receive(socket, chunk) {
  if (typeof chunk !== 'number') {
    socket.bytesRead += chunk.byteLength;
    if (!socket.push(new PlainBuffer(chunk))) setReading(socket, false);
  } else if (chunk === EOF) {
    setReading(socket, false);
    socket.push(null);
    socket.read(0);
  } else {
    socket.destroy(errnoException(chunk, 'read'));
  }
}

function setReferenced(socket, isReferenced) {
  if (socket[kHandle] !== undefined) handles.setReferenced(socket[kHandle], isReferenced);
  return socket;
}

Object.assign(Socket.prototype, {
  _read() {
    setReading(this, true);
  },

  _write(chunk, encoding, callback) {
    const report = (status) => callback(status < 0 ? errnoException(status, 'write') : undefined);
    this.bytesWritten += chunk.length;
    const status = handles.write(this[kHandle], chunk, report);
    if (status <= 0) report(status);
  },

  _writev(writes, callback) {
    this._write(Buffer.concat(writes.map(({ chunk }) => chunk)), 'buffer', callback);
  },

  // It is no failure if the other end has gone, or if this is no socket and cannot be half closed.
  _final(callback) {
    if (handles.shutDown(this[kHandle], () => callback()) < 0) callback();
  },

  _destroy(error, callback) {
    const handle = this[kHandle];
    this[kHandle] = undefined;
    handles.close(handle, () => callback(error));
  },

  ref() {
    return setReferenced(this, true);
  },

  unref() {
    return setReferenced(this, false);
  },

  destroySoon() {
    if (this.writableFinished) this.destroy();
    else this.once('finish', () => this.destroy()).end();
  },
});

// Unlike pause(), this stops reading ahead, so the stream no longer keeps the program alive,
// until it is read again.
function stopReading(socket) {
  setReading(socket, false);
  socket._readableState.reading = false;
}

module.exports = { Socket, kHandle, setReading, stopReading };
