// An old name for a part of http, which Retrace lacks.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported(
  '_http_server',
  `Server ServerResponse setupConnectionsTracking storeHTTPOptions _connectionListener httpServerPreClose`,
  {
    STATUS_CODES: require('http').STATUS_CODES,
    kServerResponse: Symbol('ServerResponse'),
    kConnectionsCheckingInterval: Symbol('http.server.connectionsCheckingInterval'),
  },
);
