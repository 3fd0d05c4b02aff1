// Retrace has no networking. This loads, and what would need the network throws.
'use strict';

const promises = require('dns/promises');
const { unsupported } = require('internal/unsupported');

const functions = Object.keys(promises).filter((name) => typeof promises[name] === 'function');

module.exports = unsupported('dns', functions.join(' '), {
  ...promises,
  promises,
  ADDRCONFIG: 32,
  ALL: 16,
  V4MAPPED: 8,
});
