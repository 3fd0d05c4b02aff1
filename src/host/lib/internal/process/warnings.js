// https://nodejs.org/api/process.html#processemitwarningwarning-options
'use strict';

const process = require('process');

const flags = {
  '--no-deprecation': 'noDeprecation',
  '--no-warnings': 'noProcessWarnings',
  '--throw-deprecation': 'throwDeprecation',
  '--trace-deprecation': 'traceDeprecation',
  '--trace-warnings': 'traceProcessWarnings',
};
const disabled = new Set();

exports.applyOptions = (options) => {
  for (const option of options) {
    if (option in flags) process[flags[option]] = true;
    else disabled.add(option.slice(option.indexOf('=') + 1));
  }
};

function print(warning) {
  const { name, code, detail } = warning;
  if (process.noProcessWarnings || process.env.NODE_NO_WARNINGS === '1') return;
  if (disabled.has(name) || disabled.has(code)) return;
  const hasTrace = process.traceProcessWarnings || (name === 'DeprecationWarning' && process.traceDeprecation);
  const text = `(node:${process.pid}) ${code ? `[${code}] ` : ''}${(hasTrace && warning.stack) || warning}`;
  process.stderr.write(typeof detail === 'string' ? `${text}\n${detail}\n` : `${text}\n`);
}

// Programs silence warnings by removing the listeners, or by intercepting process.emit. So the listener that prints is
// a real one, which process.js adds.
exports.print = (warning) => warning instanceof Error && print(warning);

exports.emitWarning = function emitWarning(warning, type, code, boundary) {
  const { validateString, wrongType } = require('internal/validate');
  let detail;
  if (typeof type === 'function') [boundary, type, code] = [type];
  else if (typeof type === 'object' && type !== null) ({ type, code, detail, ctor: boundary } = type);
  if (typeof code === 'function') [boundary, code] = [code];
  if (type !== undefined) validateString(type, 'type');
  if (code !== undefined) validateString(code, 'code');
  if (typeof warning === 'string') {
    warning = new Error(warning);
    warning.name = type || 'Warning';
    if (code !== undefined) warning.code = code;
    if (typeof detail === 'string') warning.detail = detail;
    Error.captureStackTrace(warning, boundary ?? emitWarning);
  } else if (!(warning instanceof Error)) {
    wrongType('warning', ['Error', 'string'], warning);
  }
  const isDeprecation = warning.name === 'DeprecationWarning';
  if (isDeprecation && process.noDeprecation) return;
  process.nextTick(() => {
    if (isDeprecation && process.throwDeprecation) throw warning;
    process.emit('warning', warning);
  });
};
