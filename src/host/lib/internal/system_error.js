// https://nodejs.org/api/errors.html#class-systemerror
// `info` has code, message, syscall and errno, and may have a path.
'use strict';

const { codedError } = require('internal/errors');

class SystemError extends Error {}

module.exports = function systemError(code, summary, info) {
  const place = info.path === undefined ? '' : ` ${info.path}`;
  const error = codedError(
    SystemError,
    code,
    `${summary}: ${info.syscall} returned ${info.code} (${info.message})${place}`,
    systemError,
  );
  Object.assign(error, { info, errno: info.errno, syscall: info.syscall });
  if (info.path !== undefined) error.path = info.path;
  return error;
};

Object.defineProperty(SystemError.prototype, 'name', { value: 'SystemError', writable: true, configurable: true });
