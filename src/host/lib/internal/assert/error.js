// https://nodejs.org/api/assert.html#class-assertassertionerror
'use strict';

class AssertionError extends Error {
  constructor(options) {
    require('internal/validate').validateObject(options, 'options');
    const { actual, expected, operator, diff = 'simple', stackStartFn } = options;
    const message = options.message === undefined || options.message === null ? undefined : String(options.message);
    super(require('internal/assert/messages')({ actual, expected, operator, diff }, message));
    Object.defineProperty(this, 'name', {
      value: 'AssertionError [ERR_ASSERTION]',
      writable: true,
      configurable: true,
    });
    Error.captureStackTrace(this, stackStartFn ?? new.target);
    void this.stack; // It is worded when first read, and its first line alone has the code.
    this.name = 'AssertionError';
    Object.assign(this, {
      generatedMessage: !options.message,
      code: 'ERR_ASSERTION',
      actual,
      expected,
      operator,
      diff,
    });
  }

  toString() {
    return `${this.name} [${this.code}]: ${this.message}`;
  }

  // The message has shown the values.
  [Symbol.for('nodejs.util.inspect.custom')](depth, options, inspect) {
    return inspect(this, { ...options, customInspect: false, depth: 0, maxStringLength: 512 });
  }
}

// The text of the call to `callee` that is under way, as far as it lies on one line of a file.
function sourceOfCall(callee) {
  const [site] = require('internal/util/call_sites')(1, callee);
  let line;
  try {
    const file = site.getFileName();
    line = require('fs')
      .readFileSync(file.startsWith('file:') ? new URL(file) : file, 'utf8')
      .split(/\r?\n/)[site.getLineNumber() - 1];
  } catch {
    return undefined;
  }
  if (line === undefined) return undefined;
  let start = site.getColumnNumber() - 1;
  while (start > 0 && /[\w$.]/.test(line[start - 1])) start--;
  let depth = 0;
  for (const { 0: token, index } of line.slice(start).matchAll(/(['"`])(?:\\.|(?!\1).)*\1|[()]/g)) {
    if (token === '(') depth++;
    if (token === ')' && --depth === 0) return line.slice(start, start + index + 1);
  }
  return line.slice(start);
}

module.exports = { AssertionError, sourceOfCall };
