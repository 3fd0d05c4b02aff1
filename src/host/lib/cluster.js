// Retrace has no clusters, so every process is a primary.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported(
  'cluster',
  'Worker setupPrimary setupMaster fork disconnect',
  Object.assign(new (require('events'))(), {
    isWorker: false,
    isMaster: true,
    isPrimary: true,
    workers: {},
    settings: {},
    SCHED_NONE: 1,
    SCHED_RR: 2,
    schedulingPolicy: 2,
  }),
);
