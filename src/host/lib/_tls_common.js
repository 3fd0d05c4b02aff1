// An old name for a part of tls, which Retrace lacks.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported('_tls_common', 'SecureContext createSecureContext translatePeerCertificate');
