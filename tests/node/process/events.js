process.on('uncaughtExceptionMonitor', (error, origin) => console.log('monitor', error.message ?? error, origin));
process.on('uncaughtException', (error, origin) => console.log('uncaught', error.code, origin));
process.removeAllListeners('warning').on('warning', ({ name, message, code, detail }) => console.log(name, message, code, detail));
process.on('rejectionHandled', () => console.log('handled late'));

const steps = [
  () => {
    process.nextTick(() => {
      throw new Error('in a tick');
    });
    process.nextTick(() => console.log('the next tick runs'));
  },
  () => queueMicrotask(() => {
    throw 5;
  }),
  () => setTimeout(() => {
    throw new Error('in a timer');
  }),
  () => setImmediate(() => Promise.reject('no error')),
  () => {
    process.once('unhandledRejection', (reason, promise) => {
      console.log('unhandled', reason.message);
      setImmediate(() => promise.catch(() => {}));
    });
    Promise.reject(new Error('lost'));
  },
  () => {
    process.emitWarning('plain');
    process.emitWarning('typed', 'DeprecationWarning', 'DEP1');
    process.emitWarning('detailed', { type: 'Odd', detail: 'more' });
    process.emitWarning(new RangeError('an error'));
  },
  () => {
    const alive = setInterval(() => {}, 1000);
    process.once('SIGUSR2', (name, number) => {
      console.log(name, number);
      clearInterval(alive);
    });
    process.kill(process.pid, 'SIGUSR2');
  },
];
process.on('beforeExit', (code) => {
  console.log('beforeExit', code);
  if (steps.length > 0) setImmediate(steps.shift());
  process.exitCode = 3;
});
process.on('exit', (code) => {
  console.log('exit', code);
  setTimeout(() => console.log('never'));
  process.exitCode = 4;
});
throw new Error('in the program');
