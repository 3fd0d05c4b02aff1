// How a failed comparison is worded.
'use strict';

const process = require('process');

const { inspect, isDeepStrictEqual } = binding('util');

const LINES_OF_CONTEXT = 5;
const MAX_EDITS = 2000;
const IN_FULL = {
  compact: false,
  customInspect: false,
  depth: 1000,
  maxArrayLength: Infinity,
  sorted: true,
  getters: true,
};

const show = (value) => inspect(value, IN_FULL);
const isObject = (value) => Object(value) === value;

function palette() {
  const hasColors = require('internal/util/colors').wantsColors(process.stderr);
  const [green, red, gray, plain] = [32, 31, 90, 39].map((code) => (hasColors ? `\x1b[${code}m` : ''));
  return { green, red, gray, plain };
}

function diffLines(actual, expected, { ignoresCommas, isFull, isPartial }) {
  const { green, red, gray, plain } = palette();
  const isSame = (one, other) => one === other || (ignoresCommas && (one === `${other},` || other === `${one},`));
  const script = require('internal/util/diff').editScript(actual, expected, isSame, MAX_EDITS);
  let text = '';
  let hasSkipped = false;
  let run = []; // Lines that both have.
  const endRun = (isLast) => {
    const skips = !isFull && run.length > LINES_OF_CONTEXT + (isLast ? 0 : 2);
    text += (skips ? run.slice(0, LINES_OF_CONTEXT) : run).join('');
    if (skips && !isLast) text += `...\n${run.at(-1)}`;
    hasSkipped ||= skips && !isLast;
    run = [];
  };
  for (const [side, line] of script) {
    if (side === 0) {
      run.push(`${plain}  ${line}\n`);
      continue;
    }
    endRun(false);
    text +=
      side < 0
        ? `${red}-${plain} ${line}\n`
        : isPartial && gray
          ? `${gray}  ${line}${plain}\n`
          : `${green}+${plain} ${line}\n`;
  }
  endRun(true);
  return `${hasSkipped ? '\n... Skipped lines' : ''}\n\n${text}`;
}

const HEADINGS = {
  deepStrictEqual: 'Expected values to be strictly deep-equal:',
  partialDeepStrictEqual: 'Expected values to be partially and strictly deep-equal:',
  strictEqual: 'Expected values to be strictly equal:',
};

function describeDifference({ actual, expected, operator, diff }, message) {
  const byReference =
    operator === 'strictEqual' && isObject(actual) && typeof actual === typeof expected && expected !== null;
  const heading =
    message ?? (byReference ? 'Expected "actual" to be reference-equal to "expected":' : HEADINGS[operator]);
  const { green, red, plain } = palette();
  const legend = `${heading}\n${green}+ actual${plain} ${red}- expected${plain}`;
  const [left, right] = [show(actual), show(expected)];
  const areObjects = [actual, expected].every((value) => typeof value === 'object' && value !== null);
  if (!areObjects && !`${left}${right}`.includes('\n')) {
    const quotes = 2 * [actual, expected].filter((value) => typeof value === 'string').length;
    if (left.length + right.length - quotes <= 12 && !(actual === 0 && expected === 0))
      return `${heading}\n\n${left} !== ${right}\n`;
    const fits = left.length + right.length <= (process.stderr.isTTY ? process.stderr.columns : 80);
    const at = fits ? left.split('').findIndex((unit, i) => unit !== right[i]) : -1;
    return `${legend}\n\n${green}+${plain} ${left}\n${red}-${plain} ${right}\n${at > 2 ? `  ${' '.repeat(at)}^\n` : ''}`;
  }
  if (left === right && (operator === 'strictEqual' || !isDeepStrictEqual(actual, expected))) {
    const lines = left.split('\n');
    const shown =
      lines.length > 50 && diff !== 'full'
        ? `\n... Skipped lines\n\n${lines.slice(0, 50).join('\n')}\n...}`
        : `\n\n${left}`;
    return `${message ?? 'Values have same structure but are not reference-equal:'}${shown}\n`;
  }
  const options = {
    ignoresCommas: isObject(actual),
    isFull: diff === 'full',
    isPartial: operator === 'partialDeepStrictEqual',
  };
  return legend + diffLines(left.split('\n'), right.split('\n'), options);
}

function describeSameness({ actual, operator, diff }) {
  const claim =
    operator === 'notDeepStrictEqual'
      ? 'not to be strictly deep-equal to'
      : isObject(actual)
        ? 'not to be reference-equal to "expected"'
        : 'to be strictly unequal to';
  const lines = show(actual).split('\n');
  if (lines.length > 50 && diff !== 'full') lines.splice(46, Infinity, '...');
  if (lines.length > 1) return `Expected "actual" ${claim}:\n\n${lines.join('\n')}\n`;
  return `Expected "actual" ${claim}:${lines[0].length > 5 ? '\n\n' : ' '}${lines[0]}`;
}

// `message` is the program's own, if it gave one.
module.exports = function describeFailure(details, message) {
  const { operator } = details;
  if (Object.hasOwn(HEADINGS, operator)) return describeDifference(details, message);
  if (message !== undefined) return message;
  if (operator === 'notStrictEqual' || operator === 'notDeepStrictEqual') return describeSameness(details);
  const cut = (text, limit) =>
    text.length > limit && details.diff !== 'full' ? `${text.slice(0, limit - 3)}...` : text;
  const [actual, expected] = [show(details.actual), show(details.expected)];
  if (operator === 'notDeepEqual' && actual === expected) {
    return `Expected "actual" not to be loosely deep-equal to:\n\n${cut(actual, 1024)}`;
  }
  const [left, right] = [cut(actual, 512), cut(expected, 512)];
  if (operator !== 'deepEqual' && operator !== 'notDeepEqual') return `${left} ${operator} ${right}`;
  const not = operator === 'deepEqual' ? '' : 'not ';
  return `Expected values ${not}to be loosely deep-equal:\n\n${left}\n\nshould ${not}loosely deep-equal\n\n${right}`;
};
