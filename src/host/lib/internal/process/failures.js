// What `process` hears of exceptions and rejections that nothing handled. The event loop calls these.
'use strict';

const process = require('process');

const { rejectionMode, watchRejection } = binding('process');
const mode = ['throw', 'strict', 'warn', 'warn-with-error-code', 'none'][rejectionMode];
let capture = null;
let offerToDomain;

exports.offerFirstTo = (take) => (offerToDomain = take);

exports.setUncaughtExceptionCaptureCallback = (callback) => {
  if (callback !== null && typeof callback !== 'function') {
    require('internal/validate').wrongType('fn', ['Function', 'null'], callback);
  }
  if (callback !== null && capture !== null) {
    const message = '`process.setupUncaughtExceptionCapture()` was called while a capture callback was already active';
    throw require('internal/errors').codedError(Error, 'ERR_UNCAUGHT_EXCEPTION_CAPTURE_ALREADY_SET', message);
  }
  capture = callback;
};

exports.hasUncaughtExceptionCaptureCallback = () => capture !== null;

const isError = (value) => typeof value === 'object' && value !== null && Object.hasOwn(value, 'stack');
const describe = (reason) => (typeof reason === 'string' ? reason : require('util').inspect(reason));

function asError(reason) {
  if (isError(reason)) return reason;
  const error = new Error(
    'This error originated either by throwing inside of an async function without a catch block, or by rejecting a ' +
      `promise which was not handled with .catch(). The promise rejected with the reason "${describe(reason)}".`,
  );
  return Object.assign(error, { code: 'ERR_UNHANDLED_REJECTION', name: 'UnhandledPromiseRejection' });
}

// Gives whether the program goes on.
exports.uncaught = (value, isRejection) => {
  const error = isRejection ? asError(value) : value;
  const origin = isRejection ? 'unhandledRejection' : 'uncaughtException';
  process.emit('uncaughtExceptionMonitor', error, origin);
  if (!isRejection && offerToDomain?.(error)) return true;
  if (capture !== null) {
    capture(error);
    return true;
  }
  if (process.emit('uncaughtException', error, origin)) return true;
  process.exitCode = 1;
  if (process._exiting) return false;
  try {
    require('internal/process/ending').exit();
  } catch {
    // The first error is the one to report.
  }
  return false;
};

// Gives whether it is to count as an uncaught exception.
exports.unhandled = (reason, promise) => {
  if (process.listenerCount('rejectionHandled') > 0) watchRejection(promise);
  if (mode === 'strict') return true;
  const isHeard = process.emit('unhandledRejection', reason, promise);
  if (mode === 'throw') return !isHeard;
  if (mode === 'none' || (isHeard && mode !== 'warn')) return false;
  process.emitWarning(isError(reason) ? `${reason.stack}` : describe(reason), 'UnhandledPromiseRejectionWarning');
  if (mode === 'warn-with-error-code') process.exitCode = 1;
  return false;
};

exports.handledLate = (promise) => process.emit('rejectionHandled', promise);
