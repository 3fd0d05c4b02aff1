// https://nodejs.org/api/console.html#consoletabletabulardata-properties
'use strict';

const { displayWidth, inspect } = binding('util');
const { isMap, isMapIterator, isSet, isSetIterator } = binding('types');

// Each column is its heading and its cells, which may have holes.
function draw(columns, rowCount) {
  const widths = columns.map(([heading, cells]) =>
    cells.reduce((width, cell) => Math.max(width, displayWidth(cell)), displayWidth(heading)),
  );
  const rule = (left, middle, right) => left + widths.map((width) => '─'.repeat(width + 2)).join(middle) + right;
  const row = (cells) => `│ ${cells.map((cell, i) => cell + ' '.repeat(widths[i] - displayWidth(cell))).join(' │ ')} │`;
  const rows = Array.from({ length: rowCount }, (_, i) => row(columns.map(([, cells]) => cells[i] ?? '')));
  const headings = row(columns.map(([heading]) => `${heading}`));
  return [rule('┌', '┬', '┐'), headings, rule('├', '┼', '┤'), ...rows, rule('└', '┴', '┘')].join('\n');
}

module.exports = function table(data, wanted, options) {
  const show = (value) => {
    const isLarge =
      typeof value === 'object' && value !== null && !Array.isArray(value) && Object.keys(value).length > 2;
    return inspect(value, { depth: isLarge ? -1 : 0, maxArrayLength: 3, breakLength: Infinity, ...options });
  };
  if (isMap(data) || isSet(data) || isMapIterator(data) || isSetIterator(data)) {
    const items = [...data];
    const columns = [['(iteration index)', items.map((item, i) => show(i))]];
    if (isMap(data)) columns.push(['Key', items.map(([key]) => show(key))]);
    return draw([...columns, ['Values', items.map((item) => show(isMap(data) ? item[1] : item))]], items.length);
  }
  const indexes = Object.keys(data);
  const cellsByKey = { __proto__: null };
  const primitives = [];
  indexes.forEach((index, row) => {
    const item = data[index];
    const isPrimitive = Object(item) !== item;
    if (isPrimitive && wanted === undefined) primitives[row] = show(item);
    for (const key of wanted ?? (isPrimitive ? [] : Object.keys(item))) {
      (cellsByKey[key] ??= [])[row] = !isPrimitive && Object.hasOwn(item, key) ? show(item[key]) : '';
    }
  });
  const columns = [['(index)', indexes], ...Object.entries(cellsByKey)];
  return draw(primitives.length > 0 ? [...columns, ['Values', primitives]] : columns, indexes.length);
};
