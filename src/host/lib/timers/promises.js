// https://nodejs.org/api/timers.html#timers-promises-api
'use strict';

const timers = require('timers');
const { validateAbortSignal, validateBoolean, validateNumber, validateObject } = require('internal/validate');

function checkOptions(delay, options) {
  if (delay !== undefined) validateNumber(delay, 'delay');
  validateObject(options, 'options');
  const { signal, ref = true } = options;
  validateAbortSignal(signal, 'options.signal');
  validateBoolean(ref, 'options.ref');
  if (signal?.aborted) throw abortError(signal);
  return { signal, ref };
}

function abortError(signal) {
  return new (require('internal/errors').AbortError)(undefined, { cause: signal.reason });
}

// `begin` starts a timer that calls its argument.
function wait(begin, delay, value, options) {
  return new Promise((resolve, reject) => {
    const { signal, ref } = checkOptions(delay, options);
    const abort = () => {
      timer[Symbol.dispose]();
      reject(abortError(signal));
    };
    const timer = begin(() => {
      signal?.removeEventListener('abort', abort);
      resolve(value);
    }, delay);
    if (!ref) timer.unref();
    signal?.addEventListener('abort', abort, { once: true });
  });
}

function setTimeout(delay, value, options = {}) {
  return wait(timers.setTimeout, delay, value, options);
}

function setImmediate(value, options = {}) {
  return wait(timers.setImmediate, undefined, value, options);
}

async function* setInterval(delay, value, options = {}) {
  const { signal, ref } = checkOptions(delay, options);
  let owed = 0;
  let wake;
  const timer = timers.setInterval(() => {
    owed++;
    wake?.();
  }, delay);
  const abort = () => {
    timer.close();
    wake?.();
  };
  if (!ref) timer.unref();
  signal?.addEventListener('abort', abort, { once: true });
  try {
    while (!signal?.aborted) {
      if (owed === 0) await new Promise((resolve) => (wake = resolve));
      for (; owed > 0; owed--) yield value;
    }
    throw abortError(signal);
  } finally {
    timer.close();
    signal?.removeEventListener('abort', abort);
  }
}

const scheduler = {
  wait: (delay, options) => setTimeout(delay, undefined, options),
  yield: () => setImmediate(),
};

module.exports = { setTimeout, setImmediate, setInterval, scheduler };
