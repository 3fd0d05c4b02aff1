// https://nodejs.org/api/tty.html. Most programs want only isatty, which needs no stream.
'use strict';

const { isTerminal } = binding('handles');

exports.isatty = function isatty(fd) {
  return Number.isInteger(fd) && fd >= 0 && fd < 2 ** 31 && isTerminal(fd);
};

require('internal/lazy').defineLazily(exports, 'internal/tty_streams', ['ReadStream', 'WriteStream']);
