// The arguments of spawn and spawnSync, and the descriptors that a child inherits.
'use strict';

const native = binding('child_process');
const { close } = binding('fs');
const { ERR_UNKNOWN_SIGNAL, codedError, errnoException } = require('internal/errors');
const { getPath } = require('internal/fs/arguments');
const {
  validateAbortSignal,
  validateBoolean,
  validateInt32,
  validateInteger,
  validateObject,
  validateOneOf,
  validateString,
  wrongType,
  wrongValue,
} = require('internal/validate');

const isSet = (value) => value !== undefined && value !== null;

function withoutNulls(text, name) {
  if (text.includes('\0')) wrongValue(name, text, 'must be a string without null bytes');
  return text;
}

function checkText(text, name) {
  validateString(text, name);
  return withoutNulls(text, name);
}

let signals;
const signalTable = () => (signals ??= binding('constants').signals());
const signalName = (number) =>
  number === 0 ? null : (Object.keys(signalTable()).find((name) => signalTable()[name] === number) ?? '');

function signalNumber(signal) {
  const number = typeof signal === 'string' ? signalTable()[signal.toUpperCase()] : signalName(signal) && signal;
  if (!number) throw ERR_UNKNOWN_SIGNAL(signal);
  return number;
}

function environmentOf(env) {
  const pairs = [];
  for (const key in env) {
    if (env[key] !== undefined)
      pairs.push(
        `${withoutNulls(key, `options.env['${key}']`)}=${withoutNulls(`${env[key]}`, `options.env['${key}']`)}`,
      );
  }
  return pairs;
}

// The list of arguments may be left out before the options.
function splitArguments(args, options) {
  if (Array.isArray(args)) return [args, options];
  if (!isSet(args)) return [[], options];
  if (typeof args !== 'object') wrongType('args', 'object', args);
  return [[], args];
}

// Gives the options with `file`, `args` (from argv[0] on) and `envPairs`, as ChildProcess.spawn takes them.
function normalize(file, ...rest) {
  checkText(file, 'file');
  if (file === '') wrongValue('file', file, 'cannot be empty');
  let [args, options = {}] = splitArguments(...rest);
  args = Array.from(args, (arg, i) => withoutNulls(`${arg}`, `args[${i}]`));
  validateObject(options, 'options');
  options = { __proto__: null, ...options };
  const { argv0, cwd, detached, killSignal, shell, timeout } = options;
  if (isSet(detached)) validateBoolean(detached, 'options.detached');
  for (const name of ['uid', 'gid']) if (isSet(options[name])) validateInt32(options[name], `options.${name}`);
  if (isSet(argv0)) checkText(argv0, 'options.argv0');
  if (isSet(timeout)) validateInteger(timeout, 'timeout', 0);
  if (isSet(shell) && typeof shell !== 'boolean' && typeof shell !== 'string')
    wrongType('options.shell', ['boolean', 'string'], shell);
  if (isSet(killSignal) && typeof killSignal !== 'string' && typeof killSignal !== 'number')
    wrongType('options.killSignal', ['string', 'number'], killSignal);
  validateAbortSignal(options.signal ?? undefined, 'options.signal');
  validateOneOf(options.serialization, 'options.serialization', [undefined, 'json', 'advanced']);
  if (shell)
    [file, args] = [
      shell === true ? '/bin/sh' : withoutNulls(shell, 'options.shell'),
      ['-c', [file, ...args].join(' ')],
    ];
  return Object.assign(options, {
    file,
    args: [argv0 ?? file, ...args],
    cwd: isSet(cwd) ? `${getPath(cwd, 'options.cwd')}` : undefined,
    envPairs: environmentOf(options.env || process.env),
    killSignal: signalNumber(killSignal ?? 'SIGTERM'),
  });
}

function descriptorOf(stream) {
  if (typeof stream.fd === 'number') return stream.fd;
  const { kHandle, stopReading } = require('internal/pipe');
  if (stream[kHandle] === undefined) wrongValue('stdio', stream);
  // What comes is now the child's to read.
  if (stream.readable) {
    stream.pause();
    stopReading(stream);
    stream._isLent = true;
  }
  return native.descriptorOf(stream[kHandle]);
}

// For each of the child's descriptors: 'pipe', 'ipc', one of ours, or -1 for none.
function planDescriptors(stdio, isBlocking) {
  stdio ??= 'pipe';
  if (!Array.isArray(stdio) && !['ignore', 'inherit', 'overlapped', 'pipe'].includes(stdio)) wrongValue('stdio', stdio);
  const choices = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio];
  const plan = Array.from({ length: Math.max(choices.length, 3) }, (_, fd) => {
    const choice = choices[fd] ?? (fd < 3 ? 'pipe' : 'ignore');
    if (choice === 'pipe' || choice === 'overlapped' || (typeof choice === 'number' && choice < 0)) return 'pipe';
    if (choice === 'ignore') return -1;
    if (choice === 'inherit') return fd;
    if (choice === 'ipc' || Number.isInteger(choice)) return choice;
    return typeof choice === 'object' ? descriptorOf(choice) : wrongValue('stdio', choice);
  });
  if (isBlocking && plan.includes('ipc'))
    throw codedError(Error, 'ERR_IPC_SYNC_FORK', 'IPC cannot be used with synchronous forks');
  if (plan.indexOf('ipc') !== plan.lastIndexOf('ipc'))
    throw codedError(Error, 'ERR_IPC_ONE_PIPE', 'Child process can have only one IPC pipe');
  return plan;
}

// Gives what the binding takes, the child's ends of the pipes, and ours by the child's descriptor; or else a failure.
function prepareSpawn({ file, args, envPairs, cwd, detached, uid, gid }, plan) {
  const childEnds = [];
  const ourEnds = new Map();
  const inherited = [...plan];
  for (let fd = 0; fd < plan.length; fd++) {
    if (typeof plan[fd] === 'number') continue;
    const pair = native.socketPair();
    if (typeof pair === 'number') {
      for (const end of [...childEnds, ...ourEnds.values()]) close(end);
      return pair;
    }
    ourEnds.set(fd, pair[0]);
    childEnds.push((inherited[fd] = pair[1]));
  }
  return {
    request: [file, args, envPairs, cwd || undefined, inherited, Boolean(detached), uid, gid],
    childEnds,
    ourEnds,
  };
}

function spawnFailure(status, verb, { file, args }) {
  return Object.assign(errnoException(status, `${verb} ${file}`), { path: file, spawnargs: args.slice(1) });
}

module.exports = {
  checkText,
  normalize,
  planDescriptors,
  prepareSpawn,
  signalName,
  signalNumber,
  spawnFailure,
  splitArguments,
};
