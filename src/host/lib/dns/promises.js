// Retrace has no networking. This loads, and what would need the network throws.
'use strict';

const { unsupported } = require('internal/unsupported');

const CODES = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT
  FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS
  CANCELLED`.split(/\s+/);

module.exports = unsupported(
  'dns.promises',
  `lookup lookupService Resolver getDefaultResultOrder setDefaultResultOrder getServers setServers resolve resolve4
  resolve6 resolveAny resolveCaa resolveCname resolveMx resolveNaptr resolveNs resolvePtr resolveSoa resolveSrv
  resolveTlsa resolveTxt reverse`,
  {
    EOF: 'EOF',
    ...Object.fromEntries(CODES.map((name) => [name, `E${name}`])),
  },
);
