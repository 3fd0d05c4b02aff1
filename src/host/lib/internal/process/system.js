// The functions of `process` that few programs call.
'use strict';

const process = require('process');
const { refusal, unsupported } = require('internal/unsupported');
const { validateInteger, validateObject, validateString, validateUint32, wrongType } = require('internal/validate');

const native = binding('process');
const errors = () => require('internal/errors');

const USAGE_NAMES = `userCPUTime systemCPUTime maxRSS sharedMemorySize unsharedDataSize unsharedStackSize minorPageFault
  majorPageFault swappedOut fsRead fsWrite ipcSent ipcReceived signalsCount voluntaryContextSwitches
  involuntaryContextSwitches`;

function memoryUsage() {
  const [rss, heap] = native.memoryUsage();
  return { rss, heapTotal: heap, heapUsed: heap, external: 0, arrayBuffers: 0 };
}
memoryUsage.rss = () => native.memoryUsage()[0];

function cpuUsage(earlier = { user: 0, system: 0 }) {
  validateObject(earlier, 'prevValue');
  validateInteger(earlier.user, 'prevValue.user', 0);
  validateInteger(earlier.system, 'prevValue.system', 0);
  const [user, system] = native.resourceUsage();
  return { user: user - earlier.user, system: system - earlier.system };
}

function resourceUsage() {
  const values = native.resourceUsage();
  return Object.fromEntries(USAGE_NAMES.split(/\s+/).map((name, index) => [name, values[index]]));
}

function kill(pid, signal) {
  if (Number(pid) !== (pid | 0) || pid === null) wrongType('pid', 'number', pid);
  const number = Number.isInteger(signal) ? signal : binding('constants').signals()[signal || 'SIGTERM'];
  if (number === undefined) throw errors().ERR_UNKNOWN_SIGNAL(signal);
  const result = native.kill(pid, number);
  if (result < 0) throw errors().errnoException(result, 'kill');
  return true;
}

function umask(mask) {
  if (typeof mask === 'string') {
    const why = 'must be a 32-bit unsigned integer or an octal string';
    if (!/^[0-7]+$/.test(mask)) throw errors().ERR_INVALID_ARG_VALUE('mask', mask, why);
    mask = parseInt(mask, 8);
  }
  if (mask !== undefined) validateUint32(mask, 'mask');
  return native.umask(mask);
}

function getBuiltinModule(id) {
  validateString(id, 'id');
  return binding('modules').loadBuiltin(id);
}

function loadEnvFile(path = '.env') {
  const variables = require('util').parseEnv(require('fs').readFileSync(path, 'utf8'));
  for (const name in variables) process.env[name] ??= variables[name];
}

function dlopen(module, filename) {
  throw Object.assign(refusal(`native addons, such as ${filename}`), { code: 'ERR_DLOPEN_FAILED' });
}

// Launchers such as mocha ask this which of their arguments to pass on to the engine.
class AllowedFlags extends Set {
  has(flag) {
    const name = `${flag}`.replaceAll('_', '-').replace(/=.*/s, '');
    return name.startsWith('-') ? super.has(name) : super.has(`--${name}`) || super.has(`-${name}`);
  }
}

const refOrUnref = (name) => (object) => void (object?.[Symbol.for(`nodejs.${name}`)] ?? object?.[name])?.call(object);

module.exports = {
  _rawDebug: (...values) => void native.write(2, `${require('util').format(...values)}\n`),
  allowedNodeEnvironmentFlags: new AllowedFlags(native.environmentOptions()),
  availableMemory: () => native.memoryUsage()[2],
  constrainedMemory: () => native.memoryUsage()[3],
  cpuUsage,
  dlopen,
  getActiveResourcesInfo: () => [...native.activeResources(), ...require('timers')[Symbol.for('retrace.active')]()],
  getBuiltinModule,
  kill,
  loadEnvFile,
  memoryUsage,
  openStdin: () => process.stdin.resume(),
  ref: refOrUnref('ref'),
  resourceUsage,
  setSourceMapsEnabled() {},
  umask,
  unref: refOrUnref('unref'),
};
unsupported('process', 'execve setegid seteuid setgid setgroups setuid', module.exports);
