// Retrace has no SQLite.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported('sqlite', 'DatabaseSync StatementSync Session backup', {
  constants: {},
});
