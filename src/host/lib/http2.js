// Retrace has no networking. This loads, and what would need the network throws.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported(
  'http2',
  `connect createServer createSecureServer getDefaultSettings getPackedSettings getUnpackedSettings
  performServerHandshake Http2ServerRequest Http2ServerResponse`,
  {
    constants: {},
    sensitiveHeaders: Symbol('sensitiveHeaders'),
  },
);
