// https://nodejs.org/api/path.html#pathwin32
'use strict';

const posix = require('path');
const { checkString, nameFunctions } = require('internal/path_names');

// `device` is a drive, a UNC share, \\. or \\?, or empty. `length` counts it and the separator after it.
function rootOf(path) {
  const share = /^[\\/]{2}([^\\/]+)[\\/]+([^\\/]+)[\\/]?/.exec(path);
  if (share) {
    const isNamespace = share[1] === '.' || share[1] === '?';
    const device = isNamespace ? `\\\\${share[1]}` : `\\\\${share[1]}\\${share[2]}`;
    return { device, isAbsolute: true, length: share[0].length, rest: path.slice(isNamespace ? 4 : share[0].length) };
  }
  const [root, device = '', separator] = /^([a-z]:)?([\\/])?/i.exec(path);
  return { device, isAbsolute: separator !== undefined, length: root.length, rest: path.slice(root.length) };
}

// Without separators at either end, and empty if nothing is left.
function normalizeNames(names, isAbsolute) {
  const path = posix.join(isAbsolute ? '/' : '.', names.replaceAll('\\', '/'), '.');
  return (isAbsolute ? path.slice(1) : path === '.' ? '' : path).replaceAll('/', '\\');
}

function resolve(...paths) {
  let device = '';
  let names = '';
  let isAbsolute = false;
  for (let i = paths.length - 1; i >= -1 && !(isAbsolute && device); i--) {
    const path = i < 0 ? process.cwd() : paths[i];
    checkString(path, `paths[${i}]`);
    const root = rootOf(path);
    if (root.device && device && root.device.toLowerCase() !== device.toLowerCase()) continue;
    device ||= root.device;
    if (isAbsolute) continue;
    names = `${root.rest}\\${names}`;
    isAbsolute = root.isAbsolute;
  }
  return `${device}${isAbsolute ? '\\' : ''}${normalizeNames(names, isAbsolute)}` || '.';
}

function normalize(path) {
  checkString(path, 'path');
  const { device, isAbsolute, rest } = rootOf(path);
  let names = normalizeNames(rest, isAbsolute) || (isAbsolute ? '' : '.');
  if (names && /[\\/]$/.test(path)) names += '\\';
  // A relative path must not come to look as if it named a drive.
  if (!isAbsolute && !device && (/^[a-z]:/i.test(names) || /:([\\/]|$)/.test(path))) return `.\\${names}`;
  return `${device}${isAbsolute ? '\\' : ''}${names}`;
}

function isAbsolute(path) {
  checkString(path, 'path');
  return rootOf(path).isAbsolute;
}

function join(...paths) {
  for (const path of paths) checkString(path, 'path');
  const pieces = paths.filter(Boolean);
  const joined = pieces.join('\\');
  // Only the first piece can make it a UNC path.
  return normalize(/^[\\/]{2}[^\\/]/.test(pieces[0]) ? joined : joined.replace(/^[\\/]{2,}/, '\\'));
}

function relative(from, to) {
  checkString(from, 'from');
  checkString(to, 'to');
  const target = resolve(to);
  const [fromNames, toNames] = [resolve(from), target].map((path) => path.split('\\').filter(Boolean));
  let common = 0;
  while (common < fromNames.length && fromNames[common].toLowerCase() === toNames[common]?.toLowerCase()) common++;
  if (common === 0 && fromNames.length + toNames.length > 0) return target;
  return [...fromNames.slice(common).fill('..'), ...toNames.slice(common)].join('\\');
}

function toNamespacedPath(path) {
  if (typeof path !== 'string' || path === '') return path;
  const resolved = resolve(path);
  if (resolved.length <= 2) return path;
  if (/^\\\\[^?.]/.test(resolved)) return `\\\\?\\UNC\\${resolved.slice(2)}`;
  return /^[a-z]:\\/i.test(resolved) ? `\\\\?\\${resolved}` : resolved;
}

module.exports = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  ...nameFunctions(
    '\\',
    (path) => rootOf(path).length,
    (path, from) => Math.max(path.lastIndexOf('/', from), path.lastIndexOf('\\', from)),
  ),
  sep: '\\',
  delimiter: ';',
  win32: null,
  posix,
  _makeLong: toNamespacedPath,
};
module.exports.win32 = module.exports;
