// https://nodejs.org/api/readline.html#promises-api
'use strict';

const process = require('process');
const ansi = require('internal/readline/cursor');
const { InterfaceConstructor, askForPromise } = require('internal/readline/interface');
const { validateBoolean, validateInteger, wrongType } = require('internal/validate');

class Interface extends InterfaceConstructor {
  question(query, options) {
    return askForPromise.call(this, query, options);
  }

  _complete(text, callback) {
    Promise.try(() => this.completer(text)).then((result) => callback(null, result), callback);
  }
}

class Readline {
  #stream;
  #commitsAtOnce;
  #pending = '';

  constructor(stream, options = undefined) {
    if (typeof stream?.write !== 'function' || stream.writable === false) wrongType('stream', 'Writable', stream);
    this.#stream = stream;
    this.#commitsAtOnce = options?.autoCommit ?? false;
    validateBoolean(this.#commitsAtOnce, 'options.autoCommit');
  }

  #add(sequence) {
    if (this.#commitsAtOnce) process.nextTick(() => this.#stream.write(sequence));
    else this.#pending += sequence;
    return this;
  }

  cursorTo(x, y = undefined) {
    validateInteger(x, 'x');
    validateInteger(y ?? 0, 'y');
    return this.#add(ansi.cursorTo(x, y));
  }

  moveCursor(dx, dy) {
    if (!dx && !dy) return this;
    validateInteger(dx, 'dx');
    validateInteger(dy, 'dy');
    return this.#add(ansi.moveCursor(dx, dy));
  }

  clearLine(direction) {
    validateInteger(direction, 'dir', -1, 1);
    return this.#add(ansi.clearLine(direction));
  }

  clearScreenDown() {
    return this.#add(ansi.clearScreenDown());
  }

  commit() {
    const text = this.#pending;
    this.rollback();
    return new Promise((resolve) => this.#stream.write(text, resolve));
  }

  rollback() {
    this.#pending = '';
    return this;
  }
}

module.exports = { Interface, Readline, createInterface: (...args) => new Interface(...args) };
