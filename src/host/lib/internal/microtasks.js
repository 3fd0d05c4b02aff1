// https://nodejs.org/api/globals.html#queuemicrotaskcallback
'use strict';

const { enqueueMicrotask } = binding('timers');

exports.queueMicrotask = function queueMicrotask(callback) {
  if (typeof callback !== 'function') require('internal/validate').validateFunction(callback, 'callback');
  enqueueMicrotask(callback);
};
