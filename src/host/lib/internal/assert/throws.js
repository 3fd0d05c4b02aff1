// Whether what was thrown is what assert.throws and its like expect. `outcome` is { error }, or null if nothing was.
'use strict';

const { AssertionError } = require('internal/assert/error');
const errors = require('internal/errors');
const check = require('internal/validate');

const { isRegExp } = binding('types');
const { inspect, isDeepStrictEqual } = binding('util');

const isError = (value) => value instanceof Error || Error.isError(value);
const isErrorClass = (fn) => fn === Error || Object.prototype.isPrototypeOf.call(Error, fn);
const differenceOf = (actual, expected) =>
  require('internal/assert/messages')({ actual, expected, operator: 'deepStrictEqual' });

class Comparison {}

// Each of these gives why the error is not as expected, if it is not.

function compareProperties(actual, expected) {
  if (typeof actual !== 'object' || actual === null) return differenceOf(actual, expected);
  const keys = isError(expected) ? [...Object.keys(expected), 'name', 'message'] : Object.keys(expected);
  if (keys.length === 0) check.wrongValue('error', expected, 'may not be an empty object');
  const matchesPattern = (key) =>
    typeof actual[key] === 'string' && isRegExp(expected[key]) && expected[key].exec(actual[key]) !== null;
  if (keys.every((key) => matchesPattern(key) || (key in actual && isDeepStrictEqual(actual[key], expected[key]))))
    return undefined;
  const [left, right] = [new Comparison(), new Comparison()];
  for (const key of keys) {
    if (key in actual) left[key] = actual[key];
    right[key] = matchesPattern(key) ? actual[key] : expected[key];
  }
  return differenceOf(left, right);
}

function compareWithFunction(actual, expected) {
  if (expected.prototype !== undefined && actual instanceof expected) return undefined;
  if (isErrorClass(expected)) {
    const claim = `The error is expected to be an instance of "${expected.name}". Received`;
    if (!isError(actual)) return `${claim} "${inspect(actual, { depth: -1 })}"`;
    const name = actual.constructor?.name || actual.name;
    const received = name === expected.name ? 'an error with identical name but a different prototype.' : `"${name}"`;
    return `${claim} ${received}${actual.message ? `\n\nError message:\n\n${actual.message}` : ''}`;
  }
  const result = expected.call({}, actual);
  if (result === true) return undefined;
  const caught = isError(actual) ? `\n\nCaught error:\n\n${actual}` : '';
  const name = expected.name ? `"${expected.name}" ` : '';
  return `The ${name}validation function is expected to return "true". Received ${inspect(result)}${caught}`;
}

function compare(actual, expected) {
  if (typeof expected === 'function') return compareWithFunction(actual, expected);
  if (!isRegExp(expected)) return compareProperties(actual, expected);
  if (expected.exec(String(actual)) !== null) return undefined;
  return `The input did not match the regular expression ${inspect(expected)}. Input:\n\n${inspect(String(actual))}\n`;
}

const nounOf = (caller) => (/reject/i.test(caller.name) ? 'rejection' : 'exception');

function expectError(caller, outcome, expected, message) {
  const KINDS = ['Function', 'Error', 'RegExp', 'Object'];
  if (typeof expected === 'string') {
    if (message !== undefined) check.wrongType('error', KINDS, expected);
    if (outcome && (outcome.error?.message ?? outcome.error) === expected) {
      const what = typeof outcome.error === 'object' ? 'error message' : 'error';
      throw errors.ERR_AMBIGUOUS_ARGUMENT('error/message', `The ${what} "${expected}" is identical to the message.`);
    }
    [expected, message] = [undefined, expected];
  } else if (expected !== undefined && expected !== null && Object(expected) !== expected) {
    check.wrongType('error', KINDS, expected);
  }
  const details = { actual: outcome?.error, expected, operator: caller.name, stackStartFn: caller };
  if (outcome === null) {
    const text = `Missing expected ${nounOf(caller)}${expected?.name ? ` (${expected.name})` : ''}${message ? `: ${message}` : '.'}`;
    throw new AssertionError({ ...details, message: text });
  }
  const why = expected ? compare(outcome.error, expected) : undefined;
  if (why !== undefined)
    throw Object.assign(new AssertionError({ ...details, message: message || why }), { generatedMessage: !message });
}

function expectNoError(caller, outcome, expected, message) {
  if (outcome === null) return;
  if (typeof expected === 'string') [expected, message] = [undefined, expected];
  if (expected && typeof expected !== 'function' && !isRegExp(expected))
    check.wrongType('expected', ['Function', 'RegExp'], expected);
  const { error } = outcome;
  if (expected && compare(error, expected) !== undefined) throw error;
  const text = `Got unwanted ${nounOf(caller)}${message ? `: ${message}` : '.'}\nActual message: "${error?.message}"`;
  throw new AssertionError({ actual: error, expected, operator: caller.name, stackStartFn: caller, message: text });
}

function outcomeOfCall(fn) {
  check.validateFunction(fn, 'fn');
  try {
    fn();
    return null;
  } catch (error) {
    return { error };
  }
}

async function outcomeOfPromise(source) {
  const promise = typeof source === 'function' ? source() : source;
  if (typeof promise?.then !== 'function' || typeof promise.catch !== 'function') {
    if (typeof source === 'function')
      throw errors.ERR_INVALID_RETURN_VALUE('instance of Promise', 'promiseFn', promise);
    check.wrongType('promiseFn', ['Function', 'Promise'], source);
  }
  try {
    await promise;
    return null;
  } catch (error) {
    return { error };
  }
}

module.exports = { expectError, expectNoError, outcomeOfCall, outcomeOfPromise };
