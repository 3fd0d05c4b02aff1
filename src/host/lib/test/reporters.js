// Retrace lacks Node's test runner.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported('test/reporters', 'dot junit spec tap lcov');
