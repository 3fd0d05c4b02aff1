// An old name for a part of http, which Retrace lacks.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported('_http_incoming', 'IncomingMessage readStart readStop', {
  kDetachAbortSignal: Symbol('kDetachAbortSignal'),
});
