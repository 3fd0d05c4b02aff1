// The shortest edit script between two lists: Myers, "An O(ND) Difference Algorithm and Its Variations" (1986).
'use strict';

const check = require('internal/validate');

// Gives [1, item] for what only `actual` has, [-1, item] for what only `expected` has, and [0, item] for the rest.
// Past `maxEdits`, where time and memory would grow with its square, the rest is all given as different.
function editScript(actual, expected, isSame = (one, other) => one === other, maxEdits = Infinity) {
  // rounds[d][i] is how far into `actual` one gets with d edits, on the diagonal 2i - d.
  const rounds = [];
  const comesFromAbove = (before, i) => i === 0 || (i < before.length && before[i - 1] < before[i]);
  let [x, y] = [0, 0];
  search: for (let d = 0; d <= maxEdits; d++) {
    const before = rounds.at(-1) ?? [0];
    const round = new Int32Array(d + 1);
    rounds.push(round);
    let best = -1;
    for (let i = 0; i <= d; i++) {
      let across = comesFromAbove(before, i) ? before[i] : before[i - 1] + 1;
      let down = across - (2 * i - d);
      while (across < actual.length && down < expected.length && isSame(actual[across], expected[down]))
        across++, down++;
      round[i] = across;
      if (across > actual.length || down > expected.length || across + down <= best) continue;
      [x, y, best] = [across, down, across + down];
      if (x === actual.length && y === expected.length) break search;
    }
  }
  const rest = [...actual.slice(x).map((item) => [1, item]), ...expected.slice(y).map((item) => [-1, item])];
  const script = [];
  for (let d = rounds.length - 1; d >= 0; d--) {
    const i = (x - y + d) / 2;
    const isInsertion = d > 0 && comesFromAbove(rounds[d - 1], i);
    const start = d === 0 ? 0 : isInsertion ? rounds[d - 1][i] : rounds[d - 1][i - 1] + 1;
    while (x > start) x--, y--, script.push([0, actual[x].length > expected[y].length ? actual[x] : expected[y]]);
    if (d > 0) script.push(isInsertion ? [-1, expected[--y]] : [1, actual[--x]]);
  }
  return script.reverse().concat(rest);
}

function diff(actual, expected) {
  if (actual === expected) return [];
  const listOf = (value, name) => {
    if (Array.isArray(value)) check.validateArray(value, name, check.validateString);
    else check.validateString(value, name);
    return typeof value === 'string' ? value.split('') : value;
  };
  return editScript(listOf(actual, 'actual'), listOf(expected, 'expected'));
}

module.exports = { diff, editScript };
