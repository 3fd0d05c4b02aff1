// Retrace has no networking. This loads, and what would need the network throws.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported(
  'tls',
  `getCiphers getCertificateCompressionAlgorithms getCACertificates setDefaultCACertificates convertALPNProtocols
  checkServerIdentity createSecureContext SecureContext TLSSocket Server createServer connect`,
  {
    CLIENT_RENEG_LIMIT: 3,
    CLIENT_RENEG_WINDOW: 600,
    DEFAULT_CIPHERS: '',
    DEFAULT_ECDH_CURVE: 'auto',
    DEFAULT_MIN_VERSION: 'TLSv1.2',
    DEFAULT_MAX_VERSION: 'TLSv1.3',
    rootCertificates: Object.freeze([]),
  },
);
