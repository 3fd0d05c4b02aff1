// Retrace has no WebAssembly.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported('wasi', 'WASI');
