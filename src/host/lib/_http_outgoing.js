// An old name for a part of http, which Retrace lacks.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported(
  '_http_outgoing',
  'OutgoingMessage parseUniqueHeadersOption validateHeaderName validateHeaderValue',
  {
    kHighWaterMark: Symbol('kHighWaterMark'),
    kUniqueHeaders: Symbol('kUniqueHeaders'),
  },
);
