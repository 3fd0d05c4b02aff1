// Retrace has no networking. This loads, and what would need the network throws.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported('dgram', 'createSocket Socket');
