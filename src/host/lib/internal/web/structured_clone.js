// https://html.spec.whatwg.org/multipage/structured-data.html#dom-structuredclone
'use strict';

const { clone } = binding('util');

const cloneError = (message) => new (require('internal/web/dom_exception').DOMException)(message, 'DataCloneError');

function buffersToTransfer(options) {
  const check = require('internal/validate');
  check.validateObject(options, 'options');
  const { transfer = [] } = options;
  if (typeof transfer !== 'object' || !transfer?.[Symbol.iterator])
    check.wrongType('options.transfer', 'Iterable', transfer);
  const buffers = [...transfer];
  if (!buffers.every(binding('types').isArrayBuffer)) throw cloneError('Found invalid value in transferList.');
  if (new Set(buffers).size < buffers.length) throw cloneError('Transfer list contains duplicate ArrayBuffer');
  if (buffers.some((buffer) => buffer.detached)) throw cloneError('Cannot transfer object of unsupported type.');
  return buffers;
}

exports.structuredClone = function structuredClone(value, options = undefined) {
  if (arguments.length === 0) throw require('internal/errors').ERR_MISSING_ARGS('value');
  if (options === undefined || options === null) return clone(value);
  const buffers = buffersToTransfer(options);
  const copy = clone(value);
  for (const buffer of buffers) buffer.transfer(0);
  return copy;
};

// Called from C++.
exports.cannotClone = (value) => {
  const { isArrayBuffer, isProxy } = binding('types');
  if (isArrayBuffer(value)) return cloneError('An ArrayBuffer is detached and could not be cloned.');
  if (isProxy(value)) return cloneError('#<Object> could not be cloned.');
  return cloneError(
    `${typeof value === 'object' ? `#<${value.constructor?.name}>` : String(value)} could not be cloned.`,
  );
};
