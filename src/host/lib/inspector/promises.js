// Retrace has no debugger.
'use strict';

module.exports = { ...require('inspector') };
