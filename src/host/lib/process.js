// https://nodejs.org/api/process.html. Most programs load this file, so whatever is rare is in internal/process.
'use strict';

const EventEmitter = require('events');

const native = binding('process');
const check = () => require('internal/validate');

function Process() {}
Object.defineProperty(Process, 'name', { value: 'process' });
Object.setPrototypeOf(Process.prototype, EventEmitter.prototype);
const process = (module.exports = new Process());
EventEmitter.call(process);

let workingDirectory;

function failUnless(result, syscall, path, dest) {
  if (result < 0) throw require('internal/errors').uvException(result, syscall, path, dest);
  return result;
}

function cwd() {
  return (workingDirectory ??= failUnless(native.cwd(), 'uv_cwd'));
}

function chdir(directory) {
  check().validateString(directory, 'directory');
  const result = native.chdir(directory);
  if (result < 0) failUnless(result, 'chdir', cwd(), directory);
  workingDirectory = undefined;
}

function setExitCode(code) {
  if (code === null || code === undefined) return native.exitCode(undefined);
  const number = typeof code === 'string' && code !== '' && !Number.isNaN(+code) ? +code : code;
  if (!Number.isSafeInteger(number)) check().validateInteger(number, 'code');
  native.exitCode(number);
}

function exit(code) {
  if (code !== undefined) process.exitCode = code;
  if (!process._exiting) {
    process._exiting = true;
    process.emit('exit', process.exitCode ?? 0);
  }
  process.reallyExit(process.exitCode ?? 0);
}

function hrtime(earlier) {
  const now = native.clockParts();
  if (earlier === undefined) return now;
  check().validateArray(earlier, 'time');
  if (earlier.length !== 2) check().outOfRange('time', '2', earlier.length);
  const borrow = now[1] < earlier[1] ? 1 : 0;
  return [now[0] - earlier[0] - borrow, now[1] - earlier[1] + borrow * 1e9];
}
hrtime.bigint = native.nanoseconds;

Object.assign(process, {
  version: `v${native.nodeVersion}`,
  versions: { node: native.nodeVersion, retrace: native.ownVersion, uv: native.uvVersion },
  arch: native.arch,
  platform: 'linux',
  release: { name: 'node' },
  features: {
    inspector: false,
    debug: false,
    uv: true,
    ipv6: false,
    tls: false,
    require_module: true,
    typescript: false,
  },
  config: { target_defaults: {}, variables: {} },
  env: native.env,
  title: native.ownArguments[0],
  argv: native.argv,
  argv0: native.ownArguments[0],
  execArgv: native.ownArguments.slice(1),
  execPath: native.argv[0],
  pid: native.getpid(),
  sourceMapsEnabled: false,
  _exiting: false,
  abort: native.abort,
  chdir,
  cwd,
  exit,
  getegid: native.getegid,
  geteuid: native.geteuid,
  getgid: native.getgid,
  getgroups: native.getgroups,
  getuid: native.getuid,
  hrtime,
  nextTick: native.nextTick,
  reallyExit: native.reallyExit,
  uptime: native.uptime,
});

// A property that is plain data once it has been read or written.
function defineLazily(name, make) {
  const set = (value) => Object.defineProperty(process, name, { value, writable: true })[name];
  Object.defineProperty(process, name, { enumerable: true, configurable: true, get: () => set(make(name)), set });
}

defineLazily('stdout', () => require('internal/process/output').create(1));
defineLazily('stderr', () => require('internal/process/output').create(2));
defineLazily('stdin', () => require('internal/process/input').create());

const fromWarnings = (name) => require('internal/process/warnings')[name];
const fromFailures = (name) => require('internal/process/failures')[name];
const fromSystem = (name) => require('internal/process/system')[name];

defineLazily('binding', () => require('internal/process/bindings'));
defineLazily('emitWarning', fromWarnings);
defineLazily('setUncaughtExceptionCaptureCallback', fromFailures);
defineLazily('hasUncaughtExceptionCaptureCallback', fromFailures);
for (const name of [
  '_rawDebug',
  'allowedNodeEnvironmentFlags',
  'availableMemory',
  'constrainedMemory',
  'cpuUsage',
  'dlopen',
  'execve',
  'getActiveResourcesInfo',
  'getBuiltinModule',
  'kill',
  'loadEnvFile',
  'memoryUsage',
  'openStdin',
  'ref',
  'resourceUsage',
  'setSourceMapsEnabled',
  'setegid',
  'seteuid',
  'setgid',
  'setgroups',
  'setuid',
  'umask',
  'unref',
]) {
  defineLazily(name, fromSystem);
}

Object.defineProperties(process, {
  exitCode: { enumerable: true, get: () => native.exitCode(), set: setExitCode },
  mainModule: { configurable: true, get: () => require('internal/modules/commonjs').state.main },
  ppid: { enumerable: true, configurable: true, get: native.getppid },
  [Symbol.toStringTag]: { value: 'process', writable: true },
});

const isSignal = (name) => typeof name === 'string' && name.startsWith('SIG');
process.on('warning', (warning) => require('internal/process/warnings').print(warning));
process.on('removeListener', (name) => isSignal(name) && require('internal/process/signals').unwatch(name));
process.on('newListener', (name) => isSignal(name) && require('internal/process/signals').watch(name));

if (native.warningOptions.length > 0) require('internal/process/warnings').applyOptions(native.warningOptions);

if (process.env.NODE_CHANNEL_FD !== undefined) require('internal/child_process/channel').connectToParent(process);
