// Retrace has no domains.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported('domain', 'Domain createDomain create', {
  _stack: [],
  active: null,
});
