// Retrace has no debugger, so none is ever listening.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported('inspector', 'open close waitForDebugger Session', {
  url: () => undefined,
  console: unsupported('inspector.console', Object.keys(console).join(' ')),
  Network: {},
  NetworkResources: {},
  DOMStorage: {},
});
