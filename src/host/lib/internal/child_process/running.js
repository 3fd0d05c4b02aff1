// https://nodejs.org/api/child_process.html#asynchronous-process-creation
'use strict';

const { clearTimeout, setTimeout } = require('timers');
const { Buffer } = require('internal/buffer');
const { checkText, normalize, splitArguments } = require('internal/child_process/options');
const { ChildProcess } = require('internal/child_process/process');
const { AbortError, codedError } = require('internal/errors');
const { getPath } = require('internal/fs/arguments');
const { validateFunction, validateInteger, validateNumber, validateObject } = require('internal/validate');

function spawn(file, args, options) {
  options = normalize(file, args, options);
  const { killSignal, signal, timeout } = options;
  const child = new ChildProcess();
  child.spawn(options);
  if (child.pid === undefined) return child;
  if (timeout > 0) {
    const timer = setTimeout(() => child.kill(killSignal), timeout);
    child.once('exit', () => clearTimeout(timer));
  }
  if (signal) {
    const abort = () =>
      child.kill(killSignal) && child.emit('error', new AbortError(undefined, { cause: signal.reason }));
    if (signal.aborted) process.nextTick(abort);
    signal.addEventListener('abort', abort, { once: true });
    child.once('exit', () => signal.removeEventListener('abort', abort));
  }
  return child;
}

// Gives a function for all that has come so far.
function collect(stream, name, { encoding, maxBuffer }, overflow) {
  const chunks = [];
  let size = 0;
  if (Buffer.isEncoding(encoding)) stream?.setEncoding(encoding);
  stream?.on('data', (chunk) => {
    const room = maxBuffer - size;
    size += Buffer.byteLength(chunk, stream.readableEncoding);
    chunks.push(size <= maxBuffer ? chunk : chunk.slice(0, Math.max(room, 0)));
    if (size > maxBuffer)
      overflow(codedError(RangeError, 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER', `${name} maxBuffer length exceeded`));
  });
  return () => (stream?.readableEncoding || Buffer.isEncoding(encoding) ? chunks.join('') : Buffer.concat(chunks));
}

function execFile(file, ...rest) {
  const callbackAt = rest.findIndex((argument) => typeof argument === 'function');
  const callback = callbackAt < 0 ? rest[2] : rest.splice(callbackAt)[0];
  const [args, given] = splitArguments(...rest);
  validateObject(given ?? {}, 'options');
  if (callback !== undefined && callback !== null) validateFunction(callback, 'callback');
  const options = { encoding: 'utf8', ...given, maxBuffer: given?.maxBuffer ?? 1024 * 1024 };
  validateInteger(options.timeout ?? 0, 'timeout', 0);
  validateNumber(options.maxBuffer, 'options.maxBuffer', 0);
  const child = spawn(file, args, { ...options, stdio: 'pipe', timeout: 0 });

  let failure;
  let isDone = false;
  function stop(error) {
    failure ??= error;
    child.stdout?.destroy();
    child.stderr?.destroy();
  }
  function kill(error) {
    stop(error);
    child.kill(options.killSignal ?? undefined);
  }
  const timer = options.timeout > 0 ? setTimeout(kill, options.timeout) : undefined;
  const stdout = collect(child.stdout, 'stdout', options, kill);
  const stderr = collect(child.stderr, 'stderr', options, kill);

  function finish(code, signal) {
    if (isDone) return;
    isDone = true;
    clearTimeout(timer);
    const cmd = [file, ...args].join(' ');
    if (code !== 0 || signal !== null) {
      failure ??= Object.assign(new Error(`Command failed: ${cmd}\n${stderr()}`), {
        code,
        killed: child.killed,
        signal,
      });
    }
    callback?.(failure === undefined ? null : Object.assign(failure, { cmd }), stdout(), stderr());
  }
  return child.on('close', finish).on('error', (error) => {
    stop(error);
    finish();
  });
}

function exec(command, options, callback) {
  if (typeof options === 'function') [options, callback] = [undefined, options];
  const shell = typeof options?.shell === 'string' ? options.shell : true;
  return execFile(checkText(command, 'command'), [], { ...options, shell }, callback);
}

// The child must run its module, and not the code that this process was given with -e. Nor may it write this
// one's report.
function inheritedOptions() {
  const options = [...process.execArgv];
  for (const unwanted of [/^(-e|-p|-pe|--eval|--print)(=|$)/, /^--report(=|$)/]) {
    const at = options.findIndex((option) => unwanted.test(option));
    if (at >= 0) options.splice(at, options[at].includes('=') ? 1 : 2);
  }
  return options;
}

function fork(modulePath, ...rest) {
  modulePath = `${getPath(modulePath, 'modulePath')}`;
  const [args, given] = splitArguments(...rest);
  validateObject(given ?? {}, 'options');
  const options = { ...given, shell: false };
  const stdio = options.stdio ?? (options.silent ? 'pipe' : 'inherit');
  options.stdio = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio, 'ipc'];
  if (!options.stdio.includes('ipc')) {
    throw codedError(
      Error,
      'ERR_CHILD_PROCESS_IPC_REQUIRED',
      "Forked processes must have an IPC channel, missing value 'ipc' in options.stdio",
    );
  }
  return spawn(
    options.execPath || process.execPath,
    [...(options.execArgv ?? inheritedOptions()), modulePath, ...args],
    options,
  );
}

module.exports = { exec, execFile, fork, spawn };
