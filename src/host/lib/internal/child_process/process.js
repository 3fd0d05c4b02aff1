// https://nodejs.org/api/child_process.html#class-childprocess
'use strict';

const native = binding('child_process');
const handles = binding('handles');
const EventEmitter = require('events');
const {
  planDescriptors,
  prepareSpawn,
  signalName,
  signalNumber,
  spawnFailure,
} = require('internal/child_process/options');
const { errnoException } = require('internal/errors');

const ESRCH = -3;
// A failure to start that is not one of these is thrown.
const REPORTED = ['EACCES', 'EAGAIN', 'EMFILE', 'ENFILE', 'ENOENT'];

class ChildProcess extends EventEmitter {
  #handle;
  #openCount = 1; // The process, and each pipe that it may write to.
  connected = false;
  signalCode = null;
  exitCode = null;
  killed = false;
  spawnfile = null;

  spawn(options) {
    const plan = planDescriptors(options.stdio, false);
    const envPairs = [...(options.envPairs ?? [])];
    if (plan.includes('ipc'))
      envPairs.push(
        `NODE_CHANNEL_FD=${plan.indexOf('ipc')}`,
        `NODE_CHANNEL_SERIALIZATION_MODE=${options.serialization ?? 'json'}`,
      );
    this.spawnfile = options.file;
    this.spawnargs = options.args;

    const spawning = prepareSpawn({ ...options, envPairs }, plan);
    const { request, childEnds = [], ourEnds = new Map() } = spawning;
    const outcome = request ? native.spawn(request, (code, signal) => this.#exit(code, signal)) : spawning;
    for (const end of childEnds) binding('fs').close(end);
    if (typeof outcome !== 'number') {
      this.#handle = outcome;
      this.pid = native.pidOf(outcome);
      process.nextTick(() => this.emit('spawn'));
    } else if (REPORTED.includes(binding('util').errorName(outcome))) {
      process.nextTick(() => this.#end(outcome, null, 'error', spawnFailure(outcome, 'spawn', options)));
    } else {
      for (const end of ourEnds.values()) binding('fs').close(end);
      throw errnoException(outcome, 'spawn');
    }

    this.stdio = plan.map((choice, fd) =>
      ourEnds.has(fd) ? this.#connect(choice, fd, ourEnds.get(fd), options) : null,
    );
    [this.stdin, this.stdout, this.stderr] = this.stdio;
    return typeof outcome === 'number' ? outcome : 0;
  }

  #connect(choice, fd, end, options) {
    const { Socket } = require('internal/pipe');
    if (fd === 0 && choice === 'pipe') return new Socket(end, { readable: false });
    const socket =
      choice === 'pipe'
        ? new Socket(end)
        : require('internal/child_process/channel').attachChannel(this, end, options.serialization);
    this.#openCount++;
    socket.once('close', () => this.#release());
    // Reading ahead, from the next tick, leaves time to hand the pipe to another child instead.
    process.nextTick(() => socket._isLent || socket.read(0));
    return choice === 'pipe' ? socket : null;
  }

  #exit(code, signal) {
    handles.close(this.#handle);
    this.#handle = undefined;
    const ending = signal === 0 ? [code, null] : [null, signalName(signal)];
    this.#end(...ending, 'exit', ...ending);
  }

  #end(exitCode, signalCode, ...event) {
    Object.assign(this, { exitCode, signalCode });
    this.stdin?.destroy();
    this.emit(...event);
    // Output that nobody reads must not hold back 'close'.
    process.nextTick(() => {
      for (const socket of this.stdio) {
        if (socket?._isLent) socket.destroy();
        else if (socket?.readable) socket.resume();
      }
    });
    this.#release();
  }

  #release() {
    if (--this.#openCount === 0) this.emit('close', this.exitCode, this.signalCode);
  }

  kill(signal = 'SIGTERM') {
    const number = signal === 0 ? 0 : signalNumber(signal);
    const status = this.#handle === undefined ? ESRCH : native.kill(this.#handle, number);
    if (status === 0) this.killed = true;
    else if (status !== ESRCH) this.emit('error', errnoException(status, 'kill'));
    return status === 0;
  }

  ref() {
    if (this.#handle !== undefined) handles.setReferenced(this.#handle, true);
  }

  unref() {
    if (this.#handle !== undefined) handles.setReferenced(this.#handle, false);
  }

  [Symbol.dispose]() {
    if (!this.killed) this.kill();
  }
}

exports.ChildProcess = ChildProcess;
