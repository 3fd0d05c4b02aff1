// A signal is caught for as long as `process` has a listener for it. https://nodejs.org/api/process.html#signal-events
'use strict';

const process = require('process');

const { watchSignal } = binding('process');
const numbers = binding('constants').signals();
const watches = new Map(); // By name: the function that ends it.

exports.watch = (name) => {
  const number = numbers[name];
  if (number === undefined || watches.has(name)) return;
  const stop = watchSignal(number, () => process.emit(name, name, number));
  if (typeof stop === 'number') throw require('internal/errors').errnoException(stop, 'uv_signal_start');
  watches.set(name, stop);
};

exports.unwatch = (name) => {
  if (process.listenerCount(name) > 0) return;
  watches.get(name)?.();
  watches.delete(name);
};
