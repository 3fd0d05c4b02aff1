// An old name for a part of http, which Retrace lacks.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported('_http_agent', 'Agent', {
  globalAgent: require('http').globalAgent,
});
