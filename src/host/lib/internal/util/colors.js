// Text for terminals. https://nodejs.org/api/util.html#customizing-utilinspect-colors
'use strict';

const check = require('internal/validate');

const HUES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];

// name: [the code that starts it, the code that ends it]
const colors = {
  __proto__: null,
  reset: [0, 0],
  bold: [1, 22],
  dim: [2, 22],
  italic: [3, 23],
  underline: [4, 24],
  blink: [5, 25],
  inverse: [7, 27],
  hidden: [8, 28],
  strikethrough: [9, 29],
  doubleunderline: [21, 24],
};
HUES.forEach((hue, i) => (colors[hue.toLowerCase()] = [30 + i, 39]));
HUES.forEach((hue, i) => (colors[`bg${hue}`] = [40 + i, 49]));
Object.assign(colors, { framed: [51, 54], overlined: [53, 55] });
HUES.forEach((hue, i) => (colors[i === 0 ? 'gray' : `${hue.toLowerCase()}Bright`] = [90 + i, 39]));
HUES.forEach((hue, i) => (colors[i === 0 ? 'bgGray' : `bg${hue}Bright`] = [100 + i, 49]));

const ALIASES = {
  gray: ['grey', 'blackBright'],
  bgGray: ['bgGrey', 'bgBlackBright'],
  dim: ['faint'],
  strikethrough: ['crossedout', 'strikeThrough', 'crossedOut'],
  hidden: ['conceal'],
  inverse: ['swapColors', 'swapcolors'],
  doubleunderline: ['doubleUnderline'],
};
for (const name in ALIASES) {
  const alias = { configurable: true, get: () => colors[name], set: (codes) => (colors[name] = codes) };
  for (const other of ALIASES[name]) Object.defineProperty(colors, other, alias);
}

function wantsColors(stream) {
  const forced = process.env.FORCE_COLOR;
  if (forced !== undefined) return ['', 'true', '1', '2', '3'].includes(forced);
  return Boolean(stream?.isTTY) && (typeof stream.getColorDepth !== 'function' || stream.getColorDepth() > 2);
}

function codesOf(format) {
  const hex = /^#([0-9a-f]{3}|[0-9a-f]{6})$/i.exec(format)?.[1];
  if (hex !== undefined) {
    const channels = (hex.length === 3 ? hex.replace(/./g, '$&$&') : hex).match(/../g);
    return [`38;2;${channels.map((channel) => parseInt(channel, 16)).join(';')}`, 39];
  }
  if (colors[format] === undefined) check.validateOneOf(format, 'format', Object.getOwnPropertyNames(colors));
  return colors[format];
}

function styleText(format, text, { validateStream = true, stream } = {}) {
  check.validateString(text, 'text');
  check.validateBoolean(validateStream, 'options.validateStream');
  if (validateStream && stream !== undefined && typeof stream?.on !== 'function') {
    check.wrongType('stream', ['ReadableStream', 'WritableStream', 'Stream'], stream);
  }
  const styles = (Array.isArray(format) ? format : [format]).filter((name) => name !== 'none').map(codesOf);
  if (validateStream && !wantsColors(stream ?? process.stdout)) return text;
  let before = '';
  let after = '';
  for (const [start, end] of styles) {
    // Where a style inside the text ends this one too, it starts again.
    const restart = `${end === 22 ? '$&' : ''}\x1b[${start}m`;
    if (text.includes('\x1b')) text = text.replace(new RegExp(`\x1b\\[${end}m(?!$)`, 'g'), restart);
    before += `\x1b[${start}m`;
    after = `\x1b[${end}m${after}`;
  }
  return before + text + after;
}

// ECMA-48: an operating system command, a control sequence, or a plain escape sequence.
const CONTROL_SEQUENCE =
  /(?:\x1b\]|\x9d)[^\x07\x1b\x9c]*(?:\x07|\x1b\\|\x9c)|(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-Z`-~]/g;

function stripVTControlCharacters(text) {
  check.validateString(text, 'str');
  return text.replace(CONTROL_SEQUENCE, '');
}

// Each part takes the colour of its depth of nesting, moved on by a step that depends on its kind.
function highlightRegExp(literal, palette) {
  const end = literal.lastIndexOf('/');
  let text = '';
  let depth = 0;
  let isInClass = false;
  const put = (part, step) => {
    const [start, stop] = colors[palette[(depth + step) % palette.length]];
    if (part) text += `\x1b[${start}m${part}\x1b[${stop}m`;
  };
  put('/', 0);
  const parts = /(\\k<|\(\?<(?![=!])|\\[pP]\{)([^>}]*)(.)|\{(\d+)(,?)(\d*)\}|\((\?<?[:=!])?|\\.|./gsu;
  for (const [part, opener, name, closer, least, comma, most, mark] of literal.slice(1, end).matchAll(parts)) {
    if (opener?.[0] === '\\') {
      const step = opener === '\\k<' ? 0 : 1;
      put(opener, step), put(name, step + 1), put(closer, step);
    } else if (isInClass) {
      isInClass = part !== ']';
      put(part, part === '-' ? 3 : isInClass ? 2 : 1);
    } else if (part[0] === '(') {
      put('(', 1), put(opener?.slice(1) ?? mark, 1), put(name, 2), put(closer, 1);
      depth++;
    } else if (part === ')') {
      depth = Math.max(depth - 1, 0);
      put(part, 1);
    } else if (least !== undefined) {
      put('{', 1), put(least, 3), put(comma, 2), put(most, 3), put('}', 1);
    } else {
      isInClass = part === '[';
      put(part, isInClass ? 1 : '^$|*+?'.includes(part) ? 4 : part === '.' ? 3 : 2);
    }
  }
  put('/', 0), put(literal.slice(end + 1), 1);
  return text;
}

module.exports = { colors, highlightRegExp, stripVTControlCharacters, styleText, wantsColors };
