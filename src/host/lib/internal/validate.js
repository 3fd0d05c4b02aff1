// Checks of arguments. Each takes the value and its name, and throws the error that Node throws.
'use strict';

function wrongType(name, expected, value) {
  throw require('internal/errors').ERR_INVALID_ARG_TYPE(name, expected, value);
}

function wrongValue(name, value, why) {
  throw require('internal/errors').ERR_INVALID_ARG_VALUE(name, value, why);
}

function outOfRange(name, range, value) {
  throw require('internal/errors').ERR_OUT_OF_RANGE(name, range, value);
}

function validateString(value, name) {
  if (typeof value !== 'string') wrongType(name, 'string', value);
}

function validateBoolean(value, name) {
  if (typeof value !== 'boolean') wrongType(name, 'boolean', value);
}

function validateFunction(value, name) {
  if (typeof value !== 'function') wrongType(name, 'Function', value);
}

// Neither null, an array nor a function.
function validateObject(value, name) {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) wrongType(name, 'Object', value);
}

function validateArray(value, name, validateItem) {
  if (!Array.isArray(value)) wrongType(name, 'Array', value);
  if (validateItem) for (let i = 0; i < value.length; i++) validateItem(value[i], `${name}[${i}]`);
}

function validateNumber(value, name, min, max) {
  if (typeof value !== 'number') wrongType(name, 'number', value);
  if ((min === undefined || value >= min) && (max === undefined || value <= max)) return;
  const bounds = [min !== undefined && `>= ${min}`, max !== undefined && `<= ${max}`];
  outOfRange(name, bounds.filter(Boolean).join(' && '), value);
}

function validateInteger(value, name, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  if (typeof value !== 'number') wrongType(name, 'number', value);
  if (!Number.isInteger(value)) outOfRange(name, 'an integer', value);
  if (value < min || value > max) outOfRange(name, `>= ${min} && <= ${max}`, value);
}

function validateInt32(value, name, min = -(2 ** 31), max = 2 ** 31 - 1) {
  validateInteger(value, name, min, max);
}

function validateUint32(value, name, mustBePositive = false) {
  validateInteger(value, name, mustBePositive ? 1 : 0, 2 ** 32 - 1);
}

function validateOneOf(value, name, choices) {
  if (choices.includes(value)) return;
  const shown = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : String(choice)));
  wrongValue(name, value, `must be one of: ${shown.join(', ')}`);
}

function validateBuffer(value, name = 'buffer') {
  if (!ArrayBuffer.isView(value)) wrongType(name, ['Buffer', 'TypedArray', 'DataView'], value);
}

// Accepts undefined.
function validateAbortSignal(value, name) {
  if (value === undefined) return;
  if (typeof value !== 'object' || value === null || !('aborted' in value)) wrongType(name, 'AbortSignal', value);
}

module.exports = {
  outOfRange,
  validateAbortSignal,
  validateArray,
  validateBoolean,
  validateBuffer,
  validateFunction,
  validateInt32,
  validateInteger,
  validateNumber,
  validateObject,
  validateOneOf,
  validateString,
  validateUint32,
  wrongType,
  wrongValue,
};
