// https://nodejs.org/api/child_process.html. Many programs load this and never start anything.
'use strict';

const blocking = () => require('internal/child_process/blocking');
const running = () => require('internal/child_process/running');

module.exports = {
  exec: (...args) => running().exec(...args),
  execFile: (...args) => running().execFile(...args),
  execFileSync: (...args) => blocking().execFileSync(...args),
  execSync: (...args) => blocking().execSync(...args),
  fork: (...args) => running().fork(...args),
  spawn: (...args) => running().spawn(...args),
  spawnSync: (...args) => blocking().spawnSync(...args),
};

require('internal/lazy').defineLazily(module.exports, 'internal/child_process/process', ['ChildProcess']);

for (const start of [module.exports.exec, module.exports.execFile]) {
  start[Symbol.for('nodejs.util.promisify.custom')] = (...args) => {
    const { promise, resolve, reject } = Promise.withResolvers();
    promise.child = start(...args, (error, stdout, stderr) =>
      error ? reject(Object.assign(error, { stdout, stderr })) : resolve({ stdout, stderr }),
    );
    return promise;
  };
}
