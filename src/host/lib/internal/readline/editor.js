// Editing a line on a terminal. https://nodejs.org/api/readline.html#tty-keybindings
// The text, the cursor and the history are properties of the Interface, where programs read and write them.
'use strict';

const process = require('process');
const ansi = require('internal/readline/cursor');
const { stripVTControlCharacters } = require('internal/util/colors');

const { displayWidth } = binding('util');

const MAX_UNDO = 2048;
const MAX_KILLS = 32;

const lengthOf = (pattern, text) => pattern.exec(text)?.[0].length ?? 0;

function commonPrefix(words) {
  const [first, last] = [words.reduce((a, b) => (a < b ? a : b)), words.reduce((a, b) => (a > b ? a : b))];
  let length = 0;
  while (length < first.length && first[length] === last[length]) length++;
  return first.slice(0, length);
}

// An empty word starts a new group.
function inColumns(words, screenWidth) {
  const width = words.reduce((widest, word) => Math.max(widest, displayWidth(word)), 0) + 2;
  const count = (Number.isFinite(screenWidth) && Math.floor(screenWidth / width)) || 1;
  let text = '\r\n';
  let column = 0;
  let padding = '';
  for (const word of words) {
    const startsRow = word === '' || column === count;
    text += `${startsRow ? '\r\n' : padding}${word || '\r\n'}`;
    column = word === '' ? 0 : startsRow ? 1 : column + 1;
    padding = word && ' '.repeat(width - displayWidth(word));
  }
  return `${text}${column > 0 ? '\r\n\r\n' : ''}`;
}

module.exports = class Editor {
  #reader;
  #undone = [];
  #done = [];
  #kills = [];
  #yanked = -1; // The kill that the last key put back.
  #searched = null; // What the lines of history that the arrows go through start with.
  #previousKey;
  #returnedAt = -Infinity;

  constructor(reader) {
    this.#reader = reader;
  }

  get #before() {
    return this.#reader.line.slice(0, this.#reader.cursor);
  }

  get #after() {
    return this.#reader.line.slice(this.#reader.cursor);
  }

  #send(sequence) {
    if (sequence !== '') this.#reader.output?.write(sequence);
  }

  // Where the cursor is once the text has been written from the start of a row.
  positionAfter(text) {
    const { columns, tabSize } = this.#reader;
    let [rows, offset] = [0, 0];
    for (const character of stripVTControlCharacters(text)) {
      if (character === '\n') {
        rows += Math.ceil(offset / columns) || 1;
        offset = 0;
      } else if (character === '\t') {
        offset += tabSize - (offset % tabSize);
      } else {
        const width = character >= ' ' && character <= '~' ? 1 : displayWidth(character);
        offset += width === 2 && (offset + 1) % columns === 0 ? 3 : width; // A wide one is not split over two rows.
      }
    }
    return { cols: offset % columns, rows: rows + Math.floor(offset / columns) };
  }

  cursorPosition() {
    return this.positionAfter(this.#reader.getPrompt() + this.#before);
  }

  refresh() {
    const reader = this.#reader;
    const text = reader.getPrompt() + reader.line;
    const [end, cursor] = [this.positionAfter(text), this.cursorPosition()];
    this.#send(ansi.moveCursor(0, -(reader.prevRows ?? 0)));
    this.#send(ansi.cursorTo(0));
    this.#send(ansi.clearScreenDown());
    reader._writeToOutput(text);
    if (end.cols === 0) reader._writeToOutput(' '); // Makes the terminal start the next row.
    this.#send(ansi.cursorTo(cursor.cols));
    this.#send(ansi.moveCursor(0, cursor.rows - end.rows));
    reader.prevRows = cursor.rows;
  }

  move(distance) {
    const reader = this.#reader;
    if (distance === 0) return;
    const from = this.cursorPosition();
    reader.cursor = Math.min(Math.max(reader.cursor + distance, 0), reader.line.length);
    const to = this.cursorPosition();
    if (from.rows === to.rows) this.#send(ansi.moveCursor(to.cols - from.cols, 0));
    else reader._refreshLine();
  }

  #show(line, cursor = line.length) {
    Object.assign(this.#reader, { line, cursor });
    this.#reader._refreshLine();
  }

  #remember() {
    if (this.#done.push([this.#reader.line, this.#reader.cursor]) > MAX_UNDO) this.#done.shift();
  }

  insert(text) {
    const reader = this.#reader;
    this.#remember();
    if (reader.cursor < reader.line.length)
      return this.#show(this.#before + text + this.#after, reader.cursor + text.length);
    // In the middle of a paste the terminal wraps the line by itself.
    const rows = reader.isCompletionEnabled ? this.cursorPosition().rows : undefined;
    reader.line += text;
    reader.cursor += text.length;
    if (rows === undefined) return reader._writeToOutput(text);
    reader.prevRows = rows;
    return rows < this.cursorPosition().rows ? reader._refreshLine() : reader._writeToOutput(text);
  }

  // Backwards if `length` is negative.
  #remove(length, isKill = false) {
    const { line, cursor } = this.#reader;
    const [start, end] = length < 0 ? [cursor + length, cursor] : [cursor, cursor + length];
    if (start === end && !isKill) return;
    this.#remember();
    const text = line.slice(start, end);
    if (isKill && text !== '' && text !== this.#kills[0]) this.#kills = [text, ...this.#kills].slice(0, MAX_KILLS);
    this.#show(line.slice(0, start) + line.slice(end), start);
  }

  #yank(index) {
    if (this.#kills.length === 0) return;
    const replaced = index > 0 ? this.#kills[index - 1].length : 0;
    this.#yanked = index % this.#kills.length;
    const text = this.#kills[this.#yanked];
    if (index === 0) return this.insert(text);
    const start = this.#before.slice(0, -replaced) + text;
    return this.#show(start + this.#after, start.length);
  }

  #restore(from, to) {
    if (from.length === 0) return;
    to.push([this.#reader.line, this.#reader.cursor]);
    this.#show(...from.pop());
  }

  // `step` is 1 for older. Past either end comes what was typed.
  #recall(step) {
    const reader = this.#reader;
    const { history } = reader;
    if (step > 0 ? history.length === 0 || reader.historyIndex >= history.length : reader.historyIndex < 0) return;
    const prefix = this.#searched ?? '';
    let index = reader.historyIndex + step;
    while (history[index] !== undefined && (!history[index].startsWith(prefix) || history[index] === reader.line))
      index += step;
    this.#remember();
    reader.historyIndex = index;
    this.#show(history[index] ?? prefix);
  }

  #addToHistory(line) {
    const reader = this.#reader;
    const { history } = reader;
    if (line.trim() === '' || reader.historySize === 0) return;
    if (history[0] !== line) {
      if (reader.removeHistoryDuplicates && history.includes(line)) history.splice(history.indexOf(line), 1);
      if (history.unshift(line) > reader.historySize) history.pop();
    }
    reader.historyIndex = -1;
    reader.emit('history', history);
  }

  startNewLine() {
    this.move(Infinity);
    this.#reader._writeToOutput('\r\n');
    Object.assign(this.#reader, { line: '', cursor: 0, prevRows: 0 });
  }

  #submit() {
    const { line } = this.#reader;
    this.#addToHistory(line);
    [this.#done, this.#undone] = [[], []];
    this.#reader.clearLine();
    this.#reader._onLine(line);
  }

  #complete(listsChoices) {
    const reader = this.#reader;
    reader.pause();
    reader._complete(this.#before, (error, [words, stem] = []) => {
      if (reader.closed) return;
      reader.resume();
      if (error) return void reader._writeToOutput(`Tab completion error: ${binding('util').inspect(error)}`);
      if (!words?.some(Boolean)) return;
      const prefix = commonPrefix(words.filter(Boolean));
      if (prefix.startsWith(stem) && prefix.length > stem.length) {
        this.insert(prefix.slice(stem.length));
      } else if (!stem.startsWith(prefix)) {
        const start = this.#before.slice(0, reader.cursor - stem.length) + prefix;
        this.#show(start + this.#after, start.length);
      } else if (listsChoices) {
        reader._writeToOutput(inColumns(words, reader.columns));
        reader._refreshLine();
      }
    });
  }

  #suspend() {
    const reader = this.#reader;
    if (reader.emit('SIGTSTP')) return;
    process.once('SIGCONT', () => {
      if (!reader.paused) reader.pause().emit('SIGCONT');
      reader._setRawMode(true);
      reader._refreshLine();
    });
    reader._setRawMode(false);
    process.kill(process.pid, 'SIGTSTP');
  }

  #characterBefore() {
    return this.#before === '' ? 0 : this.#reader.line.codePointAt(this.#reader.cursor - 2) > 0xffff ? 2 : 1;
  }

  #wordBefore() {
    return lengthOf(/^\s*(?:[^\w\s]+|\w+)?/, this.#before.split('').reverse().join(''));
  }

  // Gives false for a key that stands for its text.
  #obey(chord, yanked) {
    const reader = this.#reader;
    // biome-ignore format: a table of keys.
    switch (chord) {
      case 'C-c': return reader.emit('SIGINT') || reader.close();
      case 'C-d': return reader.line === '' ? reader.close() : this.#obey('delete');
      case 'delete': return this.#remove(lengthOf(/^./su, this.#after));
      case 'C-h': case 'backspace': return this.#remove(-this.#characterBefore());
      case 'C-w': case 'C-backspace': case 'M-backspace': return this.#remove(-this.#wordBefore());
      case 'C-delete': case 'M-d': case 'M-delete': return this.#remove(lengthOf(/^(?:\s+|\W+|\w+)\s*/, this.#after));
      case 'C-u': case 'C-S-backspace': return this.#remove(-reader.cursor, true);
      case 'C-k': case 'C-S-delete': return this.#remove(this.#after.length, true);
      case 'C-a': case 'home': return this.move(-Infinity);
      case 'C-e': case 'end': return this.move(Infinity);
      case 'C-b': case 'left': return this.move(-this.#characterBefore());
      case 'C-f': case 'right': return this.move(lengthOf(/^./su, this.#after));
      case 'C-left': case 'M-b': return this.move(-this.#wordBefore());
      case 'C-right': case 'M-f': return this.move(lengthOf(/^(?:\s+|[^\w\s]+|\w+)\s*/, this.#after));
      case 'C-p': case 'up': return this.#recall(1);
      case 'C-n': case 'down': return this.#recall(-1);
      case 'C-y': return this.#yank(0);
      case 'M-y': return yanked >= 0 && this.#kills.length > 1 ? this.#yank(yanked + 1) : undefined;
      case 'C-z': return this.#suspend();
      case '\x1f': return this.#restore(this.#done, this.#undone);
      case '\x1e': return this.#restore(this.#undone, this.#done);
      case 'C-l':
        this.#send(ansi.cursorTo(0, 0));
        this.#send(ansi.clearScreenDown());
        return reader._refreshLine();
      case 'return':
        this.#returnedAt = Date.now();
        return this.#submit();
      case 'enter': {
        const endsCrlf = this.#previousKey === 'return' && Date.now() - this.#returnedAt <= reader.crlfDelay;
        return endsCrlf ? undefined : this.#submit();
      }
      case 'tab':
        return reader.completer !== undefined && reader.isCompletionEnabled && this.#complete(this.#previousKey === 'tab');
      default: return chord === 'escape' || /^[CM]-/.test(chord);
    }
  }

  press(text, key = {}) {
    const modifiers = key.ctrl ? (key.shift ? 'C-S-' : 'C-') : key.meta ? 'M-' : '';
    const chord = modifiers + (key.name ?? key.sequence ?? '');
    const yanked = this.#yanked;
    this.#yanked = -1;
    this.#searched = chord === 'up' || chord === 'down' ? (this.#searched ?? this.#before) : null;
    if (this.#searched === null && this.#reader.historyIndex === this.#reader.history.length)
      this.#reader.historyIndex = -1;
    if (this.#obey(chord, yanked) === false && typeof text === 'string') {
      text.split(/\r\n|[\n\r\u2028\u2029]/).forEach((part, i) => {
        if (i > 0) this.#submit();
        if (part !== '') this.insert(part);
      });
    }
    this.#previousKey = chord;
  }
};
