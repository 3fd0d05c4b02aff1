// https://nodejs.org/api/fs.html#fsglobsyncpattern-options
'use strict';

const { basename, dirname, join, resolve } = require('path');
const { getPath } = require('internal/fs/arguments');
const { DIRECTORY, LINK, Dirent, readStats } = require('internal/fs/stats');
const { GLOBSTAR, compile, matcher } = require('internal/glob');
const { validateArray, validateObject, validateString, wrongType } = require('internal/validate');

function typeAt(path, followsLinks) {
  const stats = readStats(path, followsLinks);
  if (typeof stats === 'number') return undefined;
  const tests = ['isFile', 'isDirectory', 'isSymbolicLink', 'isFIFO', 'isSocket', 'isCharacterDevice', 'isBlockDevice'];
  return tests.findIndex((test) => stats[test]()) + 1;
}

module.exports = function glob(pattern, options = {}) {
  validateObject(options, 'options');
  const patterns = typeof pattern === 'object' ? pattern : [pattern];
  validateArray(patterns, 'patterns', (item, name) => validateString(item, patterns === pattern ? name : 'patterns'));
  const { exclude, withFileTypes } = options;
  const root = `${getPath(options.cwd ?? '.')}`;
  const present = (path, type) =>
    withFileTypes ? new Dirent(basename(path), type, dirname(path[0] === '/' ? path : join(root, path))) : path;

  let isExcluded = () => false;
  if (Array.isArray(exclude)) {
    validateArray(exclude, 'options.exclude', validateString);
    const matchers = exclude.map((item) => matcher(resolve(root, item)));
    isExcluded = (path, type) =>
      matchers.some((matches) => matches(resolve(root, path) + (type === DIRECTORY ? '/' : '')));
  } else if (typeof exclude === 'function') {
    isExcluded = (path, type) =>
      exclude(present(path, type)) || (!withFileTypes && path.includes('/') && exclude(basename(path)));
  } else if (exclude !== undefined && exclude !== null) {
    wrongType('options.exclude', ['string[]', 'function'], exclude);
  }

  const found = new Map();
  // `path` exists, and has matched the items before `index`.
  function visit(path, type, items, index) {
    if (index === items.length) return void found.set(path, type);
    const item = items[index];
    const place = resolve(root, path);
    const isDirectory = type === DIRECTORY || (type === LINK && typeAt(place, true) === DIRECTORY);
    if (!isDirectory) return;
    const enter = (name, childType, next) => {
      const child = join(path, name);
      if (childType !== undefined && !isExcluded(child, childType)) visit(child, childType, items, next);
    };
    if (item === '') return type === DIRECTORY && visit(path, type, items, index + 1);
    if (typeof item === 'string') return enter(item, typeAt(join(place, item), false), index + 1);
    if (item === GLOBSTAR) visit(path, type, items, index + 1);
    const list = binding('fs').readdir(place, undefined, true);
    for (let i = 0; i < list.length; i += 2) {
      const [name, childType] = [list[i], list[i + 1]];
      if (item !== GLOBSTAR) {
        if (item.test(name)) enter(name, childType, index + 1);
      } else if (name[0] !== '.' && (childType === DIRECTORY || index + 1 === items.length)) {
        enter(name, childType, childType === DIRECTORY ? index : index + 1);
      }
    }
  }

  for (const items of patterns.filter(Boolean).flatMap((item) => compile(item))) {
    visit(items[0] === '' ? '/' : '.', DIRECTORY, items, 0);
  }
  return Array.from(found, ([path, type]) => present(path, type));
};
