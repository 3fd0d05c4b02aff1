// https://nodejs.org/api/repl.html
'use strict';

const process = require('process');
const { Interface } = require('readline');
const { inspect } = require('util');
const { commands } = require('internal/repl/commands');
const { Recoverable, Session, describeFailure } = require('internal/repl/session');
const check = require('internal/validate');

const REPL_MODE_SLOPPY = Symbol('repl-sloppy');
const REPL_MODE_STRICT = Symbol('repl-strict');
const CONTINUATION = '| ';

const writer = (value) => inspect(value, writer.options);
writer.options = { ...inspect.defaultOptions, showProxy: true };

function withDefaults(settings) {
  const options = typeof settings === 'string' ? { prompt: settings } : { ...settings };
  options.input ??= options.socket ?? process.stdin;
  options.output ??= options.socket ?? process.stdout;
  options.terminal = Boolean(options.terminal ?? options.output.isTTY);
  options.useColors ??= options.terminal && Boolean(options.output.hasColors?.());
  options.prompt ??= '> ';
  return options;
}

class REPLServer extends Interface {
  #prompt;
  #session;
  #unfinished = ''; // The lines so far of an input that has several.
  #waiting = []; // Lines that came while another was being evaluated.
  #isBusy = false;
  #isDraining = false;
  #hasExited = false;
  #wasInterrupted = false; // Ctrl+C was the last thing typed.
  #specials = new Map(); // The values of `_` and `_error`, until the user assigns them.

  constructor(settings) {
    const options = withDefaults(settings);
    const { input, output, terminal, prompt, historySize } = options;
    let server;
    const completer = (line, callback) => server.complete(line, callback);
    super({ input, output, terminal, prompt, historySize, completer: options.completer ?? completer });
    server = this;

    this.#prompt = prompt;
    this.useColors = Boolean(options.useColors);
    this.useGlobal = Boolean(options.useGlobal);
    this.ignoreUndefined = Boolean(options.ignoreUndefined);
    this.breakEvalOnSigint = Boolean(options.breakEvalOnSigint);
    this.replMode = options.replMode ?? REPL_MODE_SLOPPY;
    this.editorMode = false;
    this.lines = []; // All that has been evaluated, for .save.
    this.commands = { __proto__: null, ...commands(this.terminal) };
    this.writer = options.writer ?? writer;
    if (this.writer === writer) writer.options.colors = this.useColors;
    this.eval = options.eval ?? ((code, context, name, callback) => this.#evaluate(code, name, callback));
    this.resetContext();

    this.on('line', (line) => {
      this.#wasInterrupted = false;
      this.#waiting.push(line);
      this.#drain();
    });
    this.on('SIGINT', () => this.#interrupt());
    this.on('SIGCONT', () => this.displayPrompt(true));
    this.on('close', () => this.#drain());
    if (this.breakEvalOnSigint && this.input.isRaw) this.#catchStraySignals();
    this.displayPrompt();
  }

  // The terminal is out of raw mode from just before code runs until just after. A Ctrl+C at either edge is a signal
  // that finds no code to stop, so it counts as the key.
  #catchStraySignals() {
    const interrupt = () => process.listenerCount('SIGINT') > 0 || this.#interrupt();
    this.once('exit', binding('process').watchSignal(binding('constants').signals().SIGINT, interrupt));
  }

  resetContext() {
    this.#session = new Session(this.useGlobal, this.output);
    this.context = this.#session.context;
    this.lines = [];
    this.#defineSpecial('_', 'Expression assignment to _ now disabled.');
    this.#defineSpecial('_error', 'Expression assignment to _error now disabled.');
    this.emit('reset', this.context);
  }

  #defineSpecial(name, notice) {
    this.#specials.set(name, undefined);
    const set = (value) => {
      Object.defineProperty(this.context, name, { value, writable: true, configurable: true });
      this.output.write(`${notice}\n`);
    };
    Object.defineProperty(this.context, name, { configurable: true, get: () => this.#specials.get(name), set });
  }

  defineCommand(keyword, command) {
    if (typeof command !== 'function') check.validateFunction(command?.action, 'cmd.action');
    this.commands[keyword] = typeof command === 'function' ? { action: command } : command;
  }

  setPrompt(prompt) {
    this.#prompt = prompt;
    super.setPrompt(prompt);
  }

  displayPrompt(preserveCursor) {
    const prompt = this.editorMode ? '' : this.#unfinished === '' ? this.#prompt : CONTINUATION;
    super.setPrompt(prompt);
    if (!this.closed) this.prompt(preserveCursor);
    else if (!this.#hasExited) this.output.write(prompt);
  }

  clearBufferedCommand() {
    this.#unfinished = '';
  }

  complete(line, callback) {
    callback(null, require('internal/repl/completion')(line, this.#session, Object.keys(this.commands)));
  }

  setupHistory(settings, callback) {
    const { filePath, size, onHistoryFileLoaded } = typeof settings === 'string' ? { filePath: settings } : settings;
    require('internal/repl/history')(this, filePath, size);
    (callback ?? onHistoryFileLoaded)?.(null, this);
  }

  // Ctrl+D ends the editor, and not the session.
  _ttyWrite(text, key) {
    if (!this.editorMode || !key?.ctrl || key.name !== 'd') return super._ttyWrite(text, key);
    const { line } = this;
    this.clearLine();
    this.editorMode = false;
    this.#waiting.push(line);
    this.#drain();
  }

  // Ends the session without looking at what else has been typed.
  exit() {
    this.#waiting = [];
    this.close();
  }

  // Evaluates a text as if it had been typed at once, and prints the result.
  submit(text) {
    const code = `${this.#unfinished}${text}\n`;
    this.#isBusy = true;
    const finish = (error, ...result) => {
      if (error instanceof Recoverable) {
        this.#unfinished = code;
      } else {
        this.#unfinished = '';
        this.lines.push(code.slice(0, -1));
        if (error === null || error === undefined) this.#show(result);
        else this.showFailure(error);
      }
      this.#isBusy = false;
      this.displayPrompt();
      this.#drain();
    };
    try {
      this.eval(code, this.context, Session.nextName(), finish);
    } catch (error) {
      finish(error);
    }
  }

  showFailure(error) {
    const thrown = Session.thrownValue(error);
    this.#specials.set('_error', thrown);
    this.output.write(`${describeFailure(thrown, this.writer)}\n`);
  }

  #show(result) {
    if (result.length === 0 || (this.ignoreUndefined && result[0] === undefined)) return;
    this.#specials.set('_', result[0]);
    try {
      this.output.write(`${this.writer(result[0])}\n`);
    } catch (error) {
      this.showFailure(error);
    }
  }

  #evaluate(code, name, callback) {
    // Only outside raw mode does Ctrl+C send a signal, which is all that can stop running code.
    const terminal = this.breakEvalOnSigint && this.input.isRaw ? this.input : undefined;
    const options = { isStrict: this.replMode === REPL_MODE_STRICT, breakOnSigint: this.breakEvalOnSigint, terminal };
    this.#session.evaluate(code, name, options, callback);
  }

  #drain() {
    if (this.#isDraining) return;
    this.#isDraining = true;
    try {
      while (!this.#isBusy && this.#waiting.length > 0) this.#accept(this.#waiting.shift());
    } finally {
      this.#isDraining = false;
    }
    if (!this.closed || this.#isBusy || this.#hasExited) return;
    this.#hasExited = true;
    this.emit('exit');
  }

  #accept(line) {
    if (this.editorMode) {
      this.#unfinished += `${line}\n`;
      return;
    }
    const [, keyword, argument] = /^\s*\.([a-z]\S*)\s*(.*?)\s*$/i.exec(line) ?? [];
    if (keyword in this.commands) return this.commands[keyword].action.call(this, argument);
    if (this.#unfinished !== '' || (keyword === undefined && line.trim() !== '')) return this.submit(line);
    if (keyword !== undefined) this.output.write('Invalid REPL keyword\n');
    this.displayPrompt();
  }

  #interrupt() {
    if (this.#isBusy) {
      this.#waiting = [];
      return this.#session.stopWaiting();
    }
    const isIdle = this.line === '' && this.#unfinished === '' && !this.editorMode;
    this.clearLine();
    if (isIdle && this.#wasInterrupted) return this.exit();
    if (isIdle) this.output.write('(To exit, press Ctrl+C again or Ctrl+D or type .exit)\n');
    this.#wasInterrupted = isIdle;
    this.editorMode = false;
    this.clearBufferedCommand();
    this.displayPrompt();
  }
}

module.exports = {
  start: (options) => new REPLServer(options),
  writer,
  REPLServer,
  REPL_MODE_SLOPPY,
  REPL_MODE_STRICT,
  Recoverable,
  get builtinModules() {
    return require('module').builtinModules.filter((name) => !name.startsWith('_') && !name.startsWith('node:'));
  },
};
