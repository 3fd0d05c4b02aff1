// What emitters and event targets say when they are misused.
'use strict';

const { codedError } = require('internal/errors');
const { inspect } = require('internal/inspect');

exports.unhandledError = function unhandledError(value) {
  const error = codedError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${inspect(value)})`, unhandledError);
  error.context = value;
  return error;
};

exports.warnOfLeak = (kind, target, type, count, limit) => {
  const isEmitter = kind === 'EventEmitter';
  const warning = new Error(
    `Possible ${kind} memory leak detected. ${count} ${String(type)} listeners added to ` +
      `${inspect(target, { depth: -1 })}. MaxListeners is ${limit}. ` +
      `Use ${isEmitter ? 'emitter' : 'events'}.setMaxListeners() to increase limit`,
  );
  const name = 'MaxListenersExceededWarning';
  process.emitWarning(Object.assign(warning, { name, [isEmitter ? 'emitter' : 'target']: target, type, count }));
};
