// https://nodejs.org/api/os.html
'use strict';

const native = binding('os');
const { defineLazy } = require('internal/lazy');

const validateInt32 = (...details) => require('internal/validate').validateInt32(...details);

function check(result, syscall) {
  if (!(result < 0)) return result;
  const { errorName, errorMessage } = binding('util');
  const info = { errno: result, code: errorName(result), message: errorMessage(result), syscall };
  throw require('internal/system_error')('ERR_SYSTEM_ERROR', 'A system error occurred', info);
}

function prefixLength(netmask, family) {
  const parts = netmask.split(/[.:]/).map((part) => parseInt(part || '0', family === 'IPv4' ? 10 : 16));
  return parts.reduce((count, part) => count + part.toString(2).replaceAll('0', '').length, 0);
}

module.exports = {
  arch: () => process.arch,
  availableParallelism: () => native.availableParallelism(),
  cpus: () =>
    native
      .cpus()
      .map(([model, speed, user, nice, sys, idle, irq]) => ({ model, speed, times: { user, nice, sys, idle, irq } })),
  endianness: () => (new Uint8Array(Uint16Array.of(1).buffer)[0] === 1 ? 'LE' : 'BE'),
  freemem: () => native.freemem(),
  getPriority(pid = 0) {
    validateInt32(pid, 'pid');
    const result = native.getPriority(pid);
    return result[0] ?? check(result, 'uv_os_getpriority');
  },
  homedir: () => process.env.HOME ?? check(native.user(), 'uv_os_homedir')[3],
  hostname: () => native.uname()[1],
  loadavg: () => native.loadavg(),
  networkInterfaces() {
    const interfaces = {};
    for (const [name, address, netmask, family, hardware, internal, scopeid] of check(
      native.interfaces(),
      'uv_interface_addresses',
    )) {
      const mac = hardware.toString(16).padStart(12, '0').match(/../g).join(':');
      const entry = { address, netmask, family, mac, internal, cidr: `${address}/${prefixLength(netmask, family)}` };
      (interfaces[name] ??= []).push(scopeid === undefined ? entry : { ...entry, scopeid });
    }
    return interfaces;
  },
  platform: () => process.platform,
  release: () => native.uname()[2],
  setPriority(pid, priority) {
    if (priority === undefined) [pid, priority] = [0, pid];
    validateInt32(pid, 'pid');
    validateInt32(priority, 'priority', -20, 19);
    check(native.setPriority(pid, priority), 'uv_os_setpriority');
  },
  tmpdir() {
    const path = process.env.TMPDIR || process.env.TMP || process.env.TEMP || '/tmp';
    return path.length > 1 && path.endsWith('/') ? path.slice(0, -1) : path;
  },
  totalmem: () => native.totalmem(),
  type: () => native.uname()[0],
  userInfo(options) {
    const [uid, gid, ...texts] = check(native.user(), 'uv_os_get_passwd');
    const encoding = options?.encoding;
    const convert = (text) => (encoding === 'buffer' ? Buffer.from(text) : Buffer.from(text).toString(encoding));
    const [username, homedir, shell] = texts.map((text) => (encoding && text !== null ? convert(text) : text));
    return Object.setPrototypeOf({ uid, gid, username, homedir, shell }, null);
  },
  uptime: () => native.uptime(),
  version: () => native.uname()[3],
  machine: () => native.uname()[4],
  constants: undefined,
  EOL: '\n',
  devNull: '/dev/null',
};

// `${os.platform}` works without the call.
for (const name of [
  'arch',
  'endianness',
  'homedir',
  'hostname',
  'platform',
  'release',
  'tmpdir',
  'type',
  'version',
  'machine',
  'availableParallelism',
  'freemem',
  'totalmem',
  'uptime',
]) {
  module.exports[name][Symbol.toPrimitive] = module.exports[name].bind();
}

defineLazy(module.exports, 'constants', () => {
  const { dlopen, errno, priority, signals } = binding('constants');
  return {
    __proto__: null,
    UV_UDP_REUSEADDR: 4,
    dlopen: dlopen(),
    errno: errno(),
    signals: Object.freeze(signals()),
    priority: priority(),
  };
});
