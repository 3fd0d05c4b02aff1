// https://nodejs.org/api/perf_hooks.html
'use strict';

const { Performance, performance } = require('internal/web/performance');

module.exports = require('internal/unsupported').unsupported(
  'perf_hooks',
  `PerformanceResourceTiming createHistogram createSlidingWindowHistogram eventLoopUtilization importHistogram
  monitorEventLoopDelay`,
  { Performance, performance, constants: {} },
);

require('internal/lazy').defineLazily(module.exports, 'internal/web/timeline', [
  'PerformanceEntry',
  'PerformanceMark',
  'PerformanceMeasure',
  'PerformanceObserver',
  'PerformanceObserverEntryList',
  'timerify',
]);
