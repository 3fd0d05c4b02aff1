// Retrace has no trace events, so no category is enabled.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported('trace_events', 'createTracing', {
  getEnabledCategories: () => undefined,
});
