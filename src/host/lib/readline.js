// https://nodejs.org/api/readline.html
'use strict';

const process = require('process');
const { defineLazily, defineLazy } = require('internal/lazy');
const ansi = require('internal/readline/cursor');

const check = () => require('internal/validate');

function send(stream, sequence, callback) {
  if (callback !== undefined) check().validateFunction(callback, 'callback');
  if (stream !== undefined && stream !== null && sequence !== '') return stream.write(sequence, callback);
  if (callback !== undefined) process.nextTick(callback, null);
  return true;
}

function cursorTo(stream, x, y, callback) {
  if (typeof y === 'function') [y, callback] = [undefined, y];
  if (Number.isNaN(x)) check().wrongValue('x', x);
  if (Number.isNaN(y)) check().wrongValue('y', y);
  if (typeof x !== 'number' && typeof y === 'number') {
    const message = 'Cannot set cursor row without setting its column';
    throw require('internal/errors').codedError(TypeError, 'ERR_INVALID_CURSOR_POS', message);
  }
  return send(stream, typeof x === 'number' ? ansi.cursorTo(x, y) : '', callback);
}

module.exports = {
  clearLine: (stream, direction, callback) => send(stream, ansi.clearLine(direction), callback),
  clearScreenDown: (stream, callback) => send(stream, ansi.clearScreenDown(), callback),
  createInterface: (...args) => new (require('internal/readline/callbacks').Interface)(...args),
  cursorTo,
  emitKeypressEvents: (stream, reader) => require('internal/readline/keys').emitKeypressEvents(stream, reader),
  moveCursor: (stream, dx, dy, callback) => send(stream, ansi.moveCursor(dx, dy), callback),
};
defineLazily(module.exports, 'internal/readline/callbacks', ['Interface']);
defineLazy(module.exports, 'promises', () => require('readline/promises'));
