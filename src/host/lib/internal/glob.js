// Glob patterns: `*`, `?`, `[...]`, `**`, braces, and the `@(a|b)` family. No wildcard matches a leading dot.
'use strict';

const GLOBSTAR = Symbol('**');

// The parts of the group that opens at `start`, split at the top level, and where it ends. Undefined if it never does.
function splitGroup(text, start, open, close, separator) {
  const parts = [];
  for (let i = start, from = start + 1, depth = 0; i < text.length; i++) {
    if (text[i] === open) depth++;
    if (depth === 1 && (text[i] === separator || text[i] === close)) {
      parts.push(text.slice(from, i));
      from = i + 1;
    }
    if (text[i] === close && --depth === 0) return { parts, end: i + 1 };
  }
}

function expandRange(text) {
  const match = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?$/i.exec(text);
  if (!match) return undefined;
  const [first, last] = match[1] ? [+match[1], +match[2]] : [match[3].charCodeAt(), match[4].charCodeAt()];
  const step = (+match[5] || 1) * (first <= last ? 1 : -1);
  const width = /^0\d|\.\.0\d/.test(text) ? Math.max(match[1].length, match[2].length) : 0;
  const show = (value) => (match[1] ? `${value}`.padStart(width, '0') : String.fromCharCode(value));
  return Array.from({ length: Math.floor((last - first) / step) + 1 }, (_, i) => show(first + i * step));
}

function expandBraces(pattern) {
  for (let start = pattern.indexOf('{'); start >= 0; start = pattern.indexOf('{', start + 1)) {
    const group = splitGroup(pattern, start, '{', '}', ',');
    const choices = group && (group.parts.length > 1 ? group.parts : expandRange(group.parts[0]));
    if (choices)
      return choices.flatMap((choice) => expandBraces(pattern.slice(0, start) + choice + pattern.slice(group.end)));
  }
  return [pattern];
}

const CLASSES = {
  alnum: 'a-zA-Z0-9',
  alpha: 'a-zA-Z',
  digit: '0-9',
  lower: 'a-z',
  space: '\\s',
  upper: 'A-Z',
  word: '\\w',
  xdigit: '0-9a-fA-F',
};

function translateSet(set, negation, members) {
  const source = members.replace(/\[:(\w+):\]|[[\]\\^]/g, (text, name) => (name ? (CLASSES[name] ?? '') : `\\${text}`));
  return `[${negation ? '^' : ''}${source.replace(/(.)-(.)/g, (range, low, high) => (low <= high ? range : ''))}]`;
}

// `after` is the expression for what follows in the same name, which a negation must look past.
function translate(text, after = '') {
  let source = '';
  for (let i = 0; i < text.length; ) {
    const group = '?*+@!'.includes(text[i]) && text[i + 1] === '(' && splitGroup(text, i + 1, '(', ')', '|');
    if (group) {
      const rest = translate(text.slice(group.end), after);
      const choices = `(?:${group.parts.map((part) => translate(part, rest + after)).join('|')})`;
      return (
        source + (text[i] === '!' ? `(?!${choices}${rest}${after}$).*` : choices + text[i].replace('@', '')) + rest
      );
    }
    const set = text[i] === '[' && /^\[([!^]?)(\]?(?:\[:\w+:\]|[^\]])*)\]/.exec(text.slice(i));
    if (set && set[2]) source += translateSet(...set);
    else if (text[i] === '*') source += source.endsWith('.*') && text[i - 1] === '*' ? '' : '.*';
    else source += text[i] === '?' ? '.' : text[i].replace(/[\\^$.+()[\]{}|]/, '\\$&');
    i += set && set[2] ? set[0].length : 1;
  }
  return source;
}

function compileName(text) {
  if (text === '**') return GLOBSTAR;
  if (!/[*?[]|[+@!]\(/.test(text)) return text;
  return new RegExp(`^${text[0] === '.' ? '(?!\\.\\.?$)' : '(?=[^.])'}${translate(text)}$`, 's');
}

// An absolute path starts with an empty name, and a directory's may end with one.
function splitNames(path) {
  const names = [];
  for (const name of path.split(/\/+/)) {
    if (name === '..' && names.length > 0 && !['', '.', '..', '**'].includes(names.at(-1))) names.pop();
    else if (name !== '.' || names.length === 0) names.push(name);
  }
  return names;
}

// A list for each choice of braces. An item is a name, a RegExp, or GLOBSTAR.
const compile = (pattern) => expandBraces(pattern).map((choice) => splitNames(choice).map(compileName));

const matchesName = (item, name) => (typeof item === 'string' ? item === name : item.test(name));

function matchesFrom(items, i, names, n) {
  for (; i < items.length && items[i] !== GLOBSTAR; i++, n++) {
    if (n === names.length || !matchesName(items[i], names[n])) return false;
  }
  if (i === items.length) return n === names.length || (n === names.length - 1 && names[n] === '');
  if (n === names.length) return false;
  return (
    matchesFrom(items, i + 1, names, n) ||
    (names[n][0] !== '.' && (n + 1 === names.length ? i + 1 === items.length : matchesFrom(items, i, names, n + 1)))
  );
}

function matcher(pattern) {
  const choices = compile(pattern);
  return (path) => choices.some((items) => matchesFrom(items, 0, splitNames(path), 0));
}

module.exports = { GLOBSTAR, compile, matcher, matchesGlob: (path, pattern) => matcher(pattern)(path) };
