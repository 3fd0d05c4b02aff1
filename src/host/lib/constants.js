// The deprecated module that has the constants of `os` and `fs` together.
'use strict';

const { dlopen, errno, fs, priority, signals } = binding('constants');

module.exports = Object.freeze({ ...dlopen(), ...errno(), ...priority(), ...signals(), ...fs() });
