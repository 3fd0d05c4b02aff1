// Retrace has no networking. This loads, and what would need the network throws.
'use strict';

const { unsupported } = require('internal/unsupported');

const { Agent } = require('http');

module.exports = unsupported('https', 'Server createServer get request', {
  Agent,
  globalAgent: new Agent(),
});
