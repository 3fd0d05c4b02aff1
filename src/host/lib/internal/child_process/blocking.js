// https://nodejs.org/api/child_process.html#synchronous-process-creation
'use strict';

const { spawnAndWait } = binding('child_process');
const { Buffer, PlainBuffer } = require('internal/buffer');
const {
  checkText,
  normalize,
  planDescriptors,
  prepareSpawn,
  signalName,
  spawnFailure,
  splitArguments,
} = require('internal/child_process/options');
const { validateNumber, wrongType } = require('internal/validate');

function run(options) {
  validateNumber(options.maxBuffer ?? 0, 'options.maxBuffer', 0);
  const encoding = options.encoding === 'buffer' ? undefined : options.encoding;
  let input = options.input || undefined;
  if (typeof input === 'string') input = Buffer.from(input, encoding);
  if (input !== undefined && !ArrayBuffer.isView(input))
    wrongType('options.stdio[0]', ['Buffer', 'TypedArray', 'DataView', 'string'], input);
  const plan = planDescriptors(options.stdio, true);
  if (input !== undefined) plan[0] = 'pipe';

  const spawning = prepareSpawn(options, plan);
  let outcome = spawning;
  if (typeof spawning !== 'number') {
    const pipes = Array.from(spawning.ourEnds, ([fd, end]) => [end, fd === 0 ? input : undefined, fd !== 0]);
    const maxBuffer = options.maxBuffer === undefined ? 1024 * 1024 : options.maxBuffer || Infinity;
    outcome = spawnAndWait(
      spawning.request,
      spawning.childEnds,
      pipes,
      options.timeout ?? 0,
      maxBuffer,
      options.killSignal,
    );
  }
  if (typeof outcome === 'number') {
    const error = spawnFailure(outcome, 'spawnSync', options);
    return { error, status: null, signal: null, output: null, pid: 0, stdout: undefined, stderr: undefined };
  }

  const [failure, pid, code, signal, ...contents] = outcome;
  const output = plan.map((choice, fd) => {
    const bytes = choice === 'pipe' && new PlainBuffer(contents.shift());
    return fd === 0 || !bytes ? null : encoding ? bytes.toString(encoding) : bytes;
  });
  const result = {
    status: signal === 0 ? code : null,
    signal: signalName(signal),
    output,
    pid,
    stdout: output[1],
    stderr: output[2],
  };
  return failure === 0 ? result : { error: spawnFailure(failure, 'spawnSync', options), ...result };
}

// This is process.binding('spawn_sync'). Coverage tools wrap its function to change the environment of every child.
const launcher = { spawn: run };

const spawnSync = (file, args, options) => launcher.spawn(normalize(file, args, options));

function outputOf(result, options, commandLine) {
  if (!options?.stdio && result.stderr?.length > 0) process.stderr.write(result.stderr);
  if (result.error === undefined && result.status === 0) return result.stdout;
  const details = result.stderr?.length > 0 ? `\n${result.stderr}` : '';
  throw Object.assign(result.error ?? new Error(`Command failed: ${commandLine}${details}`), result);
}

function execFileSync(file, ...rest) {
  const [args, options] = splitArguments(...rest);
  return outputOf(spawnSync(file, args, options ?? undefined), options, [options?.argv0 || file, ...args].join(' '));
}

function execSync(command, options) {
  const shell = typeof options?.shell === 'string' ? options.shell : true;
  return outputOf(spawnSync(checkText(command, 'command'), { ...options, shell }), options, command);
}

module.exports = { execFileSync, execSync, launcher, spawnSync };
