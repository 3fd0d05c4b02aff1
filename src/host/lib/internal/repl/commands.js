// The commands that start with a dot. In each action, `this` is the REPLServer.
'use strict';

const fs = require('fs');

function abandonInput() {
  this.clearBufferedCommand();
  this.displayPrompt();
}

function clear() {
  if (!this.useGlobal) {
    this.output.write('Clearing context...\n');
    this.resetContext();
  }
  abandonInput.call(this);
}

function help() {
  const names = Object.keys(this.commands).sort();
  const width = Math.max(...names.map((name) => name.length)) + 3;
  for (const name of names)
    this.output.write(`${`.${name.padEnd(width)}${this.commands[name].help ?? ''}`.trimEnd()}\n`);
  this.output.write('\nPress Ctrl+C to abort current expression, Ctrl+D to exit the REPL\n');
  this.displayPrompt();
}

function save(path) {
  try {
    fs.writeFileSync(path, this.lines.join('\n'));
    this.output.write(`Session saved to: ${path}\n`);
  } catch (error) {
    this.output.write(`Failed to save: ${error.message}\n`);
  }
  this.displayPrompt();
}

function load(path) {
  let text;
  try {
    text = fs.readFileSync(path, 'utf8');
  } catch (error) {
    this.output.write(`Failed to load: ${error.message}\n`);
    return this.displayPrompt();
  }
  this.submit(text.replace(/^\ufeff/, ''));
}

function editor() {
  this.editorMode = true;
  this.output.write('// Entering editor mode (Ctrl+D to finish, Ctrl+C to cancel)\n');
  this.displayPrompt();
}

function exit() {
  this.exit();
}

exports.commands = (isTerminal) => ({
  break: { help: 'Abandon an input of several lines', action: abandonInput },
  clear: { help: 'The same, and reset the context unless it is the global one', action: clear },
  exit: { help: 'Exit the REPL', action: exit },
  help: { help: 'Print this help', action: help },
  load: { help: 'Evaluate a file in this session', action: load },
  save: { help: 'Write all that this session has evaluated to a file', action: save },
  ...(isTerminal && { editor: { help: 'Type several lines before any is evaluated', action: editor } }),
});
