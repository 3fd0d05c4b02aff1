// https://nodejs.org/api/assert.html. Many packages load this and never fail, so all that a failure needs is elsewhere.
'use strict';

const { defineLazily, defineLazy } = require('internal/lazy');

const native = binding('util');
const failures = () => require('internal/assert/error');
const throwing = () => require('internal/assert/throws');
const kOptions = Symbol('options'); // Of an Assert.

// `given` is what followed the operands: an error to throw, a function that words the message, or a format.
function fail(details, given, generate) {
  let [message] = given;
  if (message instanceof Error) throw message;
  if (typeof message === 'function') message = message(details.actual, details.expected);
  else if (typeof message === 'string') message = native.format(...given);
  else if (message !== undefined && message !== null)
    require('internal/validate').wrongType('message', ['string', 'function'], message);
  const error = new (failures().AssertionError)({ ...details, message: message ?? generate?.() });
  error.generatedMessage = !message;
  throw error;
}

function createOk() {
  return function ok(...args) {
    if (args[0]) return;
    fail({ actual: args[0], expected: true, operator: '==', stackStartFn: ok }, args.slice(1), () => {
      if (args.length === 0) return 'No value argument passed to `assert.ok()`';
      const source = failures().sourceOfCall(ok);
      return source && `The expression evaluated to a falsy value:\n\n  ${source}\n`;
    });
  };
}

function comparison(name, holds, operator = name) {
  function compare(actual, expected) {
    if (arguments.length < 2) throw require('internal/errors').ERR_MISSING_ARGS('actual', 'expected');
    if (holds(actual, expected, this)) return;
    fail({ actual, expected, operator, stackStartFn: compare, diff: this?.[kOptions]?.diff }, [...arguments].slice(2));
  }
  return Object.defineProperty(compare, 'name', { value: name });
}

function matching(name, shouldMatch) {
  function match(string, regexp, ...message) {
    if (!binding('types').isRegExp(regexp)) require('internal/validate').wrongType('regexp', 'RegExp', regexp);
    if (typeof string === 'string' && (regexp.exec(string) !== null) === shouldMatch) return;
    fail({ actual: string, expected: regexp, operator: name, stackStartFn: match }, message, () => {
      const [input, pattern] = [native.inspect(string), native.inspect(regexp)];
      if (typeof string !== 'string')
        return `The "string" argument must be of type string. Received type ${typeof string} (${input})`;
      return `The input ${shouldMatch ? 'did' : 'was expected to'} not match the regular expression ${pattern}. Input:\n\n${input}\n`;
    });
  }
  return Object.defineProperty(match, 'name', { value: name });
}

// biome-ignore lint/suspicious/noDoubleEquals: it is what assert.equal means.
const isLooselyEqual = (actual, expected) => actual == expected || Object.is(actual, expected);
const isStrictlyEqual = (actual, expected, receiver) =>
  receiver?.[kOptions]?.skipPrototype
    ? native.isDeepStrictEqualButForPrototypes(actual, expected)
    : native.isDeepStrictEqual(actual, expected);

const assert = createOk();

const methods = {
  ok: assert,
  fail(message) {
    fail({ operator: 'fail', stackStartFn: methods.fail }, [message], () => 'Failed');
  },
  equal: comparison('equal', isLooselyEqual, '=='),
  notEqual: comparison('notEqual', (actual, expected) => !isLooselyEqual(actual, expected), '!='),
  deepEqual: comparison('deepEqual', native.isDeepEqual),
  notDeepEqual: comparison('notDeepEqual', (actual, expected) => !native.isDeepEqual(actual, expected)),
  deepStrictEqual: comparison('deepStrictEqual', isStrictlyEqual),
  notDeepStrictEqual: comparison('notDeepStrictEqual', (...args) => !isStrictlyEqual(...args)),
  strictEqual: comparison('strictEqual', Object.is),
  notStrictEqual: comparison('notStrictEqual', (actual, expected) => !Object.is(actual, expected)),
  partialDeepStrictEqual: comparison('partialDeepStrictEqual', native.isPartialDeepStrictEqual),
  match: matching('match', true),
  doesNotMatch: matching('doesNotMatch', false),
  throws(fn, expected, message) {
    throwing().expectError(methods.throws, throwing().outcomeOfCall(fn), expected, message);
  },
  async rejects(source, expected, message) {
    throwing().expectError(methods.rejects, await throwing().outcomeOfPromise(source), expected, message);
  },
  doesNotThrow(fn, expected, message) {
    throwing().expectNoError(methods.doesNotThrow, throwing().outcomeOfCall(fn), expected, message);
  },
  async doesNotReject(source, expected, message) {
    throwing().expectNoError(methods.doesNotReject, await throwing().outcomeOfPromise(source), expected, message);
  },
  ifError(actual) {
    if (actual === null || actual === undefined) return;
    const shown =
      typeof actual.message === 'string' ? actual.message || actual.constructor?.name : native.inspect(actual);
    fail({ actual, expected: null, operator: 'ifError', stackStartFn: methods.ifError }, [
      `ifError got unwanted exception: ${shown}`,
    ]);
  },
};

const strictMethods = {
  equal: methods.strictEqual,
  notEqual: methods.notStrictEqual,
  deepEqual: methods.deepStrictEqual,
  notDeepEqual: methods.notDeepStrictEqual,
};

function Assert(options) {
  if (new.target === undefined) {
    const message = 'Class constructor Assert cannot be invoked without `new`';
    throw require('internal/errors').codedError(TypeError, 'ERR_CONSTRUCT_CALL_REQUIRED', message);
  }
  if (options?.diff !== undefined)
    require('internal/validate').validateOneOf(options.diff, 'options.diff', ['simple', 'full']);
  Object.defineProperty(this, kOptions, { value: { ...options } });
  Object.assign(this, methods, (options?.strict ?? true) && strictMethods, {
    AssertionError: failures().AssertionError,
  });
}

function complete(target, overrides) {
  defineLazily(target, 'internal/assert/error', ['AssertionError']);
  return Object.assign(target, methods, overrides, { Assert });
}

module.exports = complete(assert);
defineLazy(assert, 'strict', () => {
  const strict = complete(createOk(), strictMethods);
  return Object.assign(strict, { strict });
});
