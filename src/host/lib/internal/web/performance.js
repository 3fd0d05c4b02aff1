// https://w3c.github.io/hr-time/. Tools mostly want only now(), so the timeline is another module.
'use strict';

const { uptime } = binding('process');

const timeline = () => require('internal/web/timeline');
const refuse = (name) => {
  throw require('internal/unsupported').refusal(`performance.${name}`);
};

const now = () => uptime() * 1000;
const timeOrigin = Date.now() - now();

class Performance {
  constructor() {
    throw require('internal/errors').ERR_ILLEGAL_CONSTRUCTOR();
  }

  now() {
    return now();
  }

  get timeOrigin() {
    return timeOrigin;
  }

  mark(...args) {
    return timeline().mark(...args);
  }

  measure(name, startOrOptions = undefined, end = undefined) {
    return timeline().measure(name, startOrOptions, end);
  }

  clearMarks(name = undefined) {
    timeline().clear('mark', name);
  }

  clearMeasures(name = undefined) {
    timeline().clear('measure', name);
  }

  clearResourceTimings(name = undefined) {
    timeline().clear('resource', name);
  }

  getEntries() {
    return timeline().entries().getEntries();
  }

  getEntriesByName(...args) {
    return timeline()
      .entries()
      .getEntriesByName(...args);
  }

  getEntriesByType(...args) {
    return timeline()
      .entries()
      .getEntriesByType(...args);
  }

  timerify(fn, options) {
    return timeline().timerify(fn, options);
  }

  eventLoopUtilization() {
    refuse('eventLoopUtilization');
  }

  markResourceTiming() {
    refuse('markResourceTiming');
  }

  toJSON() {
    return { timeOrigin };
  }
}
require('internal/web/interface').defineInterface(Performance);

module.exports = { Performance, now, performance: Object.create(Performance.prototype) };
