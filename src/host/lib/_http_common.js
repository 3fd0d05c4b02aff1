// An old name for a part of http, which Retrace lacks.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported(
  '_http_common',
  `_checkInvalidHeaderChar _checkIsHttpToken freeParser HTTPParser isLenient calculateLenientFlags prepareError`,
  {
    CRLF: '\r\n',
    chunkExpression: /\bchunked\b/i,
    continueExpression: /\b100-continue\b/i,
    methods: require('http').METHODS,
    parsers: {},
    kIncomingMessage: Symbol('IncomingMessage'),
    kSkipPendingData: Symbol('SkipPendingData'),
  },
);
