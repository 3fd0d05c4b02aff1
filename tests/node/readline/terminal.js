'use strict';
const EventEmitter = require('events');
const readline = require('readline');
process.env.TERM = 'xterm';
function createTerminal() {
  return Object.assign(new EventEmitter(), { columns: 20, text: '', pause() {}, resume() {}, write(text) { this.text += text; } });
}
const keyboard = createTerminal();
readline.emitKeypressEvents(keyboard);
keyboard.on('keypress', (text, key) => console.log(JSON.stringify([text, ...Object.values(key)])));
for (const data of ['aZ1é😀 \t\r\n\x7f\x01', '\x1b[A\x1bOB\x1b[1;5C\x1b[3~\x1b[3;3~\x1b[15~\x1b[[A\x1b[Z\x1b[a\x1b[7$\x1b[200~\x1b[99~', '\x1bb\x1b\x7f', '\x1b[', '1;2', 'H']) keyboard.emit('data', Buffer.from(data));

const [UP, DOWN, LEFT] = ['\x1b[A', '\x1b[B', '\x1b[D'];
const terminal = createTerminal();
const words = ['console', 'constant', 'continue', '', 'other'];
const completer = (line) => [line === '' ? words : words.filter((word) => word.startsWith(line)), line];
const reader = readline.createInterface({ input: terminal, output: terminal, terminal: true, completer, historySize: 3 });
for (const name of ['line', 'history', 'SIGINT', 'close']) reader.on(name, (...args) => console.log(name, args));
reader.prompt();
for (const data of ['o', 'ne two.three', LEFT, 'X', '\x01', '\x1bf', '\x0b', '\x19', '\x17', '\x1f', '\x1e', '\x1bb', '\x1bd', '\x05', '\r', '\n', 'a😀漢', LEFT, '\x7f', '\x1b[3~', '\r', '12345678901234567', '8', '9', '\x01', '\x0c', '\r',
  UP, UP, UP, UP, DOWN, DOWN, '\x15', 'o', UP, DOWN, '\x15', 'c', '\t', '\t', '\t', 's', '\t', '\x15', '\x19', '\x1by', '\x15', '\t', '\t', 'p\tq', '\x03', '\x15', '\x04']) {
  terminal.text = '';
  terminal.emit('data', data);
  console.log(JSON.stringify([data, reader.line, reader.cursor, terminal.text]));
}
