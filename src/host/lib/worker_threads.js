// Retrace has no workers, so all code runs on the main thread.
'use strict';

const { unsupported } = require('internal/unsupported');

const environment = new Map();

module.exports = unsupported(
  'worker_threads',
  `MessagePort MessageChannel markAsUncloneable markAsUntransferable isMarkedAsUntransferable
  moveMessagePortToContext receiveMessageOnPort postMessageToThread Worker BroadcastChannel`,
  {
    isInternalThread: false,
    isMainThread: true,
    resourceLimits: {},
    threadId: 0,
    threadName: '',
    SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
    parentPort: null,
    workerData: null,
    locks: unsupported('worker_threads.locks', 'query request'),
    getEnvironmentData: (key) => environment.get(key),
    setEnvironmentData: (key, value) => void environment.set(key, value),
  },
);
