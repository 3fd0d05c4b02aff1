// Retrace has no networking. This loads, and what would need the network throws.
'use strict';

const { unsupported } = require('internal/unsupported');

const isIPv4 = (text) => /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/.test(text);

function isIPv6(text) {
  const address = /^([\da-f:.]+)(?:%[\da-z.:-]+)?$/i.exec(text)?.[1];
  return address !== undefined && binding('url').toASCII(`[${address}]`) !== '';
}

module.exports = unsupported(
  'net',
  `_createServerHandle _normalizeArgs _TransferredBoundSocket BlockList SocketAddress BoundSocket connect
  createConnection createServer Server Socket Stream getDefaultAutoSelectFamily setDefaultAutoSelectFamily
  getDefaultAutoSelectFamilyAttemptTimeout setDefaultAutoSelectFamilyAttemptTimeout`,
  {
    isIP: (text) => (isIPv4(text) ? 4 : isIPv6(text) ? 6 : 0),
    isIPv4,
    isIPv6,
  },
);
