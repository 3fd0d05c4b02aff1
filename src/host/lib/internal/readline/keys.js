// Turns what a terminal sends into 'keypress' events. https://invisible-island.net/xterm/ctlseqs/ctlseqs.html
'use strict';

const ESCAPE = '\x1b';

// After one or two escapes: a control sequence, perhaps with a modifier, or any one character.
const SEQUENCE = /\x1b\x1b?(?:(O\d?.|\[\[?\d{0,3}(?:;\d?)?.)|.)|./suy;
const UNFINISHED = /\x1b\x1b?(?:O\d?|\[\[?\d{0,3}(?:;\d?)?)?$/y;

const NAMES_BY_LETTER = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  E: 'clear',
  F: 'end',
  H: 'home',
  P: 'f1',
  Q: 'f2',
  R: 'f3',
  S: 'f4',
};
// biome-ignore format: a table.
const NAMES_BY_NUMBER = {
  1: 'home', 2: 'insert', 3: 'delete', 4: 'end', 5: 'pageup', 6: 'pagedown', 7: 'home', 8: 'end', 11: 'f1', 12: 'f2', 13: 'f3',
  14: 'f4', 15: 'f5', 17: 'f6', 18: 'f7', 19: 'f8', 20: 'f9', 21: 'f10', 23: 'f11', 24: 'f12', 200: 'paste-start', 201: 'paste-end',
};
const NAMES_BY_CHARACTER = {
  '\r': 'return',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
  '\x1b': 'escape',
  ' ': 'space',
};

function decodeControlSequence(key, body) {
  const [, introducer, first, second, last] = /^(O|\[\[?)(\d*);?(\d?)(.)$/su.exec(body) ?? [];
  const isNumbered = '~$^'.includes(last);
  const modifier = (second || (!isNumbered && first) || 1) - 1;
  Object.assign(key, { shift: (modifier & 1) !== 0, meta: (modifier & 10) !== 0, ctrl: (modifier & 4) !== 0 });
  key.code = introducer + (isNumbered ? first : '') + last;
  if (isNumbered) {
    key.name = NAMES_BY_NUMBER[first];
    key.shift ||= last === '$';
    key.ctrl ||= last === '^';
  } else if (introducer === '[[') {
    if (last >= 'A' && last <= 'E') key.name = `f${'ABCDE'.indexOf(last) + 1}`; // The Linux console.
  } else if (last >= 'a' && last <= 'e') {
    key.name = NAMES_BY_LETTER[last.toUpperCase()]; // rxvt.
    key[introducer === 'O' ? 'ctrl' : 'shift'] = true;
  } else {
    key.name = last === 'Z' ? 'tab' : NAMES_BY_LETTER[last];
    key.shift ||= last === 'Z';
  }
  key.name ??= 'undefined';
}

// Gives the arguments of the event.
function decode(sequence, body) {
  const key = { sequence, name: undefined, ctrl: false, meta: false, shift: false };
  const isEscaped = sequence[0] === ESCAPE;
  if (body !== undefined) {
    decodeControlSequence(key, body);
    return [undefined, key];
  }
  const character = [...sequence].at(-1);
  key.meta = isEscaped;
  key.name = NAMES_BY_CHARACTER[character];
  if (key.name === undefined && character <= '\x1a') {
    Object.assign(key, { name: String.fromCharCode(character.charCodeAt(0) + 0x60), ctrl: true });
  } else if (/[0-9a-z]/i.test(character)) {
    Object.assign(key, { name: character.toLowerCase(), shift: /[A-Z]/.test(character) });
  }
  return [isEscaped ? undefined : sequence, key];
}

const decodedStreams = new WeakSet();

function emitKeypressEvents(stream, reader = {}) {
  if (decodedStreams.has(stream)) return;
  decodedStreams.add(stream);
  const decoder = new (require('string_decoder').StringDecoder)('utf8');
  let pending = '';
  let timer;

  function onData(data) {
    if (stream.listenerCount('keypress') === 0) {
      stream.removeListener('data', onData).on('newListener', onListener);
      return;
    }
    clearTimeout(timer);
    const text = pending + (typeof data === 'string' ? data : decoder.write(data));
    pending = '';
    for (let at = 0; at < text.length; ) {
      UNFINISHED.lastIndex = SEQUENCE.lastIndex = at;
      if (UNFINISHED.test(text)) {
        pending = text.slice(at);
        if (pending.endsWith(ESCAPE)) timer = setTimeout(onLoneEscape, reader.escapeCodeTimeout ?? 500);
        return;
      }
      const [sequence, body] = SEQUENCE.exec(text);
      at += sequence.length;
      reader.isCompletionEnabled = at === text.length; // A tab in what was pasted is only a tab.
      stream.emit('keypress', ...decode(sequence, body));
    }
  }

  function onLoneEscape() {
    const sequence = pending;
    pending = '';
    stream.emit('keypress', ...decode(sequence));
  }

  function onListener(name) {
    if (name === 'keypress') stream.on('data', onData).removeListener('newListener', onListener);
  }

  if (stream.listenerCount('keypress') > 0) stream.on('data', onData);
  else stream.on('newListener', onListener);
}

module.exports = { emitKeypressEvents };
