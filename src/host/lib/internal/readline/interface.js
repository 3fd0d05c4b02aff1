// https://nodejs.org/api/readline.html#class-interfaceconstructor
// Packages call and replace the methods whose names start with an underscore, so all work goes through them.
'use strict';

const process = require('process');
const EventEmitter = require('events');
const { StringDecoder } = require('string_decoder');
const check = require('internal/validate');

const kState = Symbol('state');
const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

function checkOpen(reader) {
  if (reader.closed) throw require('internal/errors').ERR_USE_AFTER_CLOSE('readline');
}

const editorOf = (reader) => (reader[kState].editor ??= new (require('internal/readline/editor'))(reader));

function listen(reader, links) {
  for (const [emitter, name, listener] of links) emitter?.on(name, listener);
  reader.once('close', () => {
    for (const [emitter, name, listener] of links) emitter?.removeListener(name, listener);
  });
}

function InterfaceConstructor(input, output, completer, terminal) {
  const options = input?.input ? input : { input, output, completer, terminal };
  const { history = [], historySize = 30, tabSize = 8, escapeCodeTimeout = 500, prompt = '> ', signal } = options;
  if (options.completer !== undefined && typeof options.completer !== 'function')
    check.wrongValue('completer', options.completer);
  if (!Number.isFinite(escapeCodeTimeout)) check.wrongValue('input.escapeCodeTimeout', escapeCodeTimeout);
  check.validateArray(history, 'history');
  check.validateNumber(historySize, 'historySize', 0);
  check.validateUint32(tabSize, 'tabSize', true);
  check.validateAbortSignal(signal, 'options.signal');
  EventEmitter.call(this);
  ({ input, output, completer } = options);
  Object.assign(this, { input, output, completer, history, historySize, tabSize, escapeCodeTimeout });
  Object.assign(this, {
    line: '',
    cursor: 0,
    prevRows: 0,
    historyIndex: -1,
    isCompletionEnabled: true,
    _prompt: prompt,
  });
  this.terminal = Boolean(options.terminal ?? output?.isTTY);
  this.crlfDelay = Math.max(100, options.crlfDelay || 0);
  this.removeHistoryDuplicates = Boolean(options.removeHistoryDuplicates);
  const state = {
    decoder: new StringDecoder(),
    partial: '',
    returnedAt: null,
    question: null,
    editor: undefined,
    lines: undefined,
  };
  Object.defineProperty(this, kState, { value: state });

  const onEnd = () => {
    const rest = this.terminal ? this.line : state.partial;
    if (rest !== '') this.emit('line', rest);
    this.close();
  };
  const links = [
    [input, 'error', (error) => this.emit('error', error)],
    [input, 'end', onEnd],
  ];
  if (this.terminal) {
    require('internal/readline/keys').emitKeypressEvents(input, this);
    links.push(
      [input, 'keypress', (text, key) => this._ttyWrite(text, key)],
      [output, 'resize', () => this._refreshLine()],
    );
    this._setRawMode(true);
  } else {
    links.push([input, 'data', (data) => this._normalWrite(data)]);
  }
  listen(this, links);
  if (signal) this.once('close', EventEmitter.addAbortListener(signal, () => this.close())[Symbol.dispose]);
  input.resume();
}
Object.setPrototypeOf(InterfaceConstructor, EventEmitter);
Object.setPrototypeOf(InterfaceConstructor.prototype, EventEmitter.prototype);

Object.defineProperty(InterfaceConstructor.prototype, 'columns', {
  enumerable: true,
  configurable: true,
  get() {
    return this.output?.columns || Infinity;
  },
});

Object.assign(InterfaceConstructor.prototype, {
  setPrompt(prompt) {
    this._prompt = prompt;
  },

  getPrompt() {
    return this._prompt;
  },

  prompt(preservesCursor) {
    if (this.paused) this.resume();
    if (!this.terminal || process.env.TERM === 'dumb') return void this._writeToOutput(this._prompt);
    if (!preservesCursor) this.cursor = 0;
    this._refreshLine();
  },

  pause() {
    checkOpen(this);
    if (this.paused) return undefined;
    this.input.pause();
    this.paused = true;
    this.emit('pause');
    return this;
  },

  resume() {
    checkOpen(this);
    if (!this.paused) return undefined;
    this.input.resume();
    this.paused = false;
    this.emit('resume');
    return this;
  },

  close() {
    if (this.closed) return;
    this.pause();
    if (this.terminal) this._setRawMode(false);
    this.closed = true;
    this.emit('close');
  },

  write(data, key) {
    checkOpen(this);
    if (this.paused) this.resume();
    if (this.terminal) this._ttyWrite(data, key);
    else this._normalWrite(data);
  },

  clearLine() {
    editorOf(this).startNewLine();
  },

  getCursorPos() {
    return editorOf(this).cursorPosition();
  },

  _getCursorPos() {
    return this.getCursorPos();
  },

  _getDisplayPos(text) {
    return editorOf(this).positionAfter(text);
  },

  _insertString(text) {
    editorOf(this).insert(text);
  },

  _moveCursor(distance) {
    editorOf(this).move(distance);
  },

  _refreshLine() {
    editorOf(this).refresh();
  },

  _ttyWrite(text, key) {
    editorOf(this).press(text, key ?? undefined);
  },

  _setRawMode(mode) {
    const wasRaw = this.input.isRaw;
    this.input.setRawMode?.(mode);
    return wasRaw;
  },

  _writeToOutput(text) {
    check.validateString(text, 'stringToWrite');
    this.output?.write(text);
  },

  _normalWrite(data) {
    if (data === undefined) return;
    const state = this[kState];
    let text = state.decoder.write(data);
    if (text === '') return;
    if (state.returnedAt !== null && text[0] === '\n' && Date.now() - state.returnedAt <= this.crlfDelay)
      text = text.slice(1);
    state.returnedAt = text.endsWith('\r') ? Date.now() : null;
    const lines = text.split(/[\r\u2028\u2029]/.test(text) ? LINE_BREAK : '\n');
    lines[0] = state.partial + lines[0];
    state.partial = lines.pop();
    for (let i = 0; i < lines.length; i++) this._onLine(lines[i]);
  },

  _onLine(line) {
    const callback = this[kState].question === null ? undefined : dropQuestion(this);
    if (callback === undefined) this.emit('line', line);
    else callback(line);
  },

  [Symbol.asyncIterator]() {
    const options = { close: ['close'], highWaterMark: 1024 };
    const flow = { on: this.on.bind(this), removeListener: this.removeListener.bind(this) };
    for (const method of ['pause', 'resume']) flow[method] = () => this.closed || this[method]();
    return (this[kState].lines ??= require('internal/events/helpers').on(flow, 'line', options, ([line]) => line));
  },

  [Symbol.dispose]() {
    this.close();
  },
});

// Gives its callback.
function dropQuestion(reader) {
  const { callback, outerPrompt, abortWatch } = reader[kState].question;
  reader[kState].question = null;
  abortWatch?.[Symbol.dispose]();
  reader.setPrompt(outerPrompt);
  return callback;
}

function ask(reader, query, signal, callback, onAbort) {
  check.validateAbortSignal(signal, 'options.signal');
  if (signal?.aborted) return void onAbort?.();
  checkOpen(reader);
  if (reader[kState].question === null) {
    const abortWatch =
      signal &&
      EventEmitter.addAbortListener(signal, () => {
        dropQuestion(reader);
        reader.clearLine();
        onAbort?.();
      });
    reader[kState].question = { callback, outerPrompt: reader.getPrompt(), abortWatch };
    reader.setPrompt(query);
  }
  reader.prompt();
}

function askForPromise(query, options) {
  const signal = options?.signal;
  return new Promise((resolve, reject) => {
    ask(this, query, signal, resolve, () => reject(require('internal/events/helpers').abortError(signal)));
  });
}

module.exports = { InterfaceConstructor, ask, askForPromise };
