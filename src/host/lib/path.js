// https://nodejs.org/api/path.html
'use strict';

const { join: joinPieces, resolve: resolvePieces } = binding('path');
const { checkString, nameFunctions } = require('internal/path_names');

function resolveFromHere(paths) {
  for (let i = paths.length - 1; i >= 0; i--) {
    if (typeof paths[i] !== 'string') checkString(paths[i], `paths[${i}]`);
  }
  const pieces = [process.cwd(), ...paths];
  // A program may have replaced process.cwd with something that gives a relative path.
  return resolvePieces(pieces) ?? joinPieces([...pieces, '.']);
}

function resolve(...paths) {
  return resolvePieces(paths) ?? resolveFromHere(paths);
}

function join(...paths) {
  return joinPieces(paths) ?? paths.forEach((piece) => checkString(piece, 'path'));
}

function normalize(path) {
  return joinPieces([path]) ?? checkString(path, 'path');
}

function isAbsolute(path) {
  checkString(path, 'path');
  return path[0] === '/';
}

function relative(from, to) {
  checkString(from, 'from');
  checkString(to, 'to');
  if (from === to) return '';
  from = resolve(from);
  to = resolve(to);
  let result = '';
  // Climb until what is left of `from` holds `to`.
  while (from.length > 1 && !(to.startsWith(from) && (to.length === from.length || to[from.length] === '/'))) {
    from = from.slice(0, Math.max(from.lastIndexOf('/'), 0));
    result += '../';
  }
  const rest = to.slice(from.length > 1 ? from.length + 1 : 1);
  return rest === '' ? result.slice(0, -1) : result + rest;
}

function toNamespacedPath(path) {
  return path;
}

let win32;

module.exports = {
  resolve,
  normalize,
  isAbsolute,
  join,
  relative,
  toNamespacedPath,
  ...nameFunctions(
    '/',
    (path) => (path[0] === '/' ? 1 : 0),
    (path, from) => path.lastIndexOf('/', from),
  ),
  sep: '/',
  delimiter: ':',
  get win32() {
    return (win32 ??= require('path/win32'));
  },
  set win32(value) {
    win32 = value;
  },
  posix: null,
  _makeLong: toNamespacedPath,
};
module.exports.posix = module.exports;
