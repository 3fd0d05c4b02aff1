// The events of a program that has nothing left to wait for.
'use strict';

const process = require('process');

exports.beforeExit = () => process.emit('beforeExit', process.exitCode ?? 0);

exports.exit = () => {
  process._exiting = true;
  process.emit('exit', process.exitCode ?? 0);
};
