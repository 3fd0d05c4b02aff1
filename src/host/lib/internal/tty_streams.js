// https://nodejs.org/api/tty.html#class-ttyreadstream and #class-ttywritestream
'use strict';

const handles = binding('handles');
const { Writable } = require('stream');
const { codedError, errnoException } = require('internal/errors');
const { Socket, kHandle } = require('internal/pipe');
const { validateInteger } = require('internal/validate');

function checkTerminal(fd) {
  if (fd >> 0 !== fd || fd < 0)
    throw codedError(RangeError, 'ERR_INVALID_FD', `"fd" must be a positive integer: ${fd}`);
}

function openTerminal(fd, listener) {
  const handle = handles.openTerminal(fd, listener);
  if (typeof handle !== 'number') return handle;
  const { errorName, errorMessage } = binding('util');
  const info = { errno: handle, code: errorName(handle), message: errorMessage(handle), syscall: 'uv_tty_init' };
  throw require('internal/system_error')('ERR_TTY_INIT_FAILED', 'TTY initialization failed', info);
}

function ReadStream(fd, options) {
  if (!(this instanceof ReadStream)) return new ReadStream(fd, options);
  checkTerminal(fd);
  Socket.call(this, fd, { readableHighWaterMark: 0, ...options }, openTerminal);
  this.isRaw = false;
  this.isTTY = true;
}
Object.setPrototypeOf(ReadStream, Socket);
Object.setPrototypeOf(ReadStream.prototype, Socket.prototype);

ReadStream.prototype.setRawMode = function setRawMode(isRaw) {
  const status = this[kHandle] === undefined ? 0 : handles.setRawMode(this[kHandle], Boolean(isRaw));
  if (status < 0) this.emit('error', errnoException(status, 'setRawMode'));
  else this.isRaw = Boolean(isRaw);
  return this;
};

// Writes to a terminal are synchronous, as in Node.
function WriteStream(fd) {
  if (!(this instanceof WriteStream)) return new WriteStream(fd);
  checkTerminal(fd);
  Writable.call(this);
  this.fd = fd;
  const size = handles.windowSize(fd);
  if (typeof size !== 'number') [this.columns, this.rows] = size;
}
Object.setPrototypeOf(WriteStream, Writable);
Object.setPrototypeOf(WriteStream.prototype, Writable.prototype);

Object.assign(WriteStream.prototype, {
  isTTY: true,

  _write(chunk, encoding, callback) {
    const status = binding('fs').write(this.fd, chunk, undefined, -1, true);
    callback(status < 0 ? errnoException(status, 'write') : undefined);
  },

  _destroy(error, callback) {
    if (this.fd > 2) binding('fs').close(this.fd);
    callback(error);
  },

  _refreshSize() {
    const size = handles.windowSize(this.fd);
    if (typeof size === 'number') return void this.emit('error', errnoException(size, 'getWindowSize'));
    if (size[0] === this.columns && size[1] === this.rows) return;
    [this.columns, this.rows] = size;
    this.emit('resize');
  },

  getWindowSize() {
    return [this.columns, this.rows];
  },

  getColorDepth: (env = process.env) => require('internal/color_depth')(env),

  hasColors(count = 16, env = process.env) {
    if (typeof count === 'object' && count !== null) [count, env] = [16, count];
    validateInteger(count, 'count', 2);
    return count <= 2 ** require('internal/color_depth')(env);
  },

  ref() {
    return this;
  },

  unref() {
    return this;
  },
});

for (const name of ['clearLine', 'clearScreenDown', 'cursorTo', 'moveCursor']) {
  WriteStream.prototype[name] = function (...args) {
    return require('readline')[name](this, ...args);
  };
}

module.exports = { ReadStream, WriteStream };
