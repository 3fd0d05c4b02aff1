// The innermost calls, starting with the one of `callee`.
'use strict';

module.exports = function callSites(count, callee) {
  const { stackTraceLimit, prepareStackTrace } = Error;
  const holder = {};
  Object.assign(Error, { stackTraceLimit: count, prepareStackTrace: (error, sites) => sites });
  Error.captureStackTrace(holder, callee);
  const sites = holder.stack;
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  return sites;
};
