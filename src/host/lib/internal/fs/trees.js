// Removing and copying whole directories.
'use strict';

const native = binding('fs');
const paths = require('path');
const { LATIN1 } = require('internal/encodings');
const { ENOENT, check, childPath, finishName, getBoolean, getModeBits, getPath } = require('internal/fs/arguments');
const { copyFileSync } = require('internal/fs/contents').sync;
const entries = require('internal/fs/entries');
const { DIRECTORY, readStats } = require('internal/fs/stats');

const validate = () => require('internal/validate');

function refuse(code, summary, syscall, systemCode, message, path) {
  const info = { code: systemCode, message, path: `${path}`, syscall, errno: binding('constants').errno()[systemCode] };
  throw require('internal/system_error')(code, summary, info);
}

// Names that are not ASCII stay bytes, since they need not be UTF-8.
function* childrenOf(directory) {
  const list = check(native.readdir(directory, LATIN1, true), 'scandir', directory);
  for (let i = 0; i < list.length; i += 2) {
    yield { name: /[^\0-\x7f]/.test(list[i]) ? finishName(list[i], 'buffer') : list[i], type: list[i + 1] };
  }
}

// Not path.join, which would take `link/..` for the directory that holds the link.
const inside = (directory, name) =>
  typeof directory === 'string' && typeof name === 'string' ? `${directory}/${name}` : childPath(directory, name);

function removeEntry(path, isDirectory) {
  let status = isDirectory ? native.rmdir(path) : native.unlink(path);
  if (isDirectory && status < 0 && status !== ENOENT) {
    for (const { name, type } of childrenOf(path)) removeEntry(inside(path, name), type === DIRECTORY);
    status = native.rmdir(path);
  }
  if (status !== ENOENT) check(status, isDirectory ? 'rmdir' : 'unlink', path);
}

const RETRIED = ['EBUSY', 'EMFILE', 'ENFILE', 'ENOTEMPTY', 'EPERM'];

function remove(path, options = {}) {
  path = getPath(path);
  validate().validateObject(options, 'options');
  const { maxRetries = 0, retryDelay = 100 } = options;
  const isRecursive = getBoolean(options.recursive, 'options.recursive');
  const isForced = getBoolean(options.force, 'options.force');
  validate().validateInt32(retryDelay, 'options.retryDelay', 0);
  validate().validateUint32(maxRetries, 'options.maxRetries');
  const stats = readStats(path, false);
  if (stats === ENOENT && isForced) return;
  const isDirectory = check(stats, 'lstat', path).isDirectory();
  if (isDirectory && !isRecursive)
    refuse('ERR_FS_EISDIR', 'Path is a directory', 'rm', 'EISDIR', 'is a directory', path);
  for (let attempt = 1; ; attempt++) {
    try {
      return removeEntry(path, isDirectory);
    } catch (error) {
      if (attempt > maxRetries || !RETRIED.includes(error.code)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, attempt * retryDelay);
    }
  }
}

const COPY_FAULTS = {
  ERR_FS_CP_DIR_TO_NON_DIR: ['Cannot overwrite non-directory with directory', 'EISDIR'],
  ERR_FS_CP_EEXIST: ['Target already exists', 'EEXIST'],
  ERR_FS_CP_EINVAL: ['Invalid src or dest', 'EINVAL'],
  ERR_FS_CP_FIFO_PIPE: ['Cannot copy a FIFO pipe', 'EINVAL'],
  ERR_FS_CP_NON_DIR_TO_DIR: ['Cannot overwrite directory with non-directory', 'ENOTDIR'],
  ERR_FS_CP_SOCKET: ['Cannot copy a socket file', 'EINVAL'],
  ERR_FS_EISDIR: ['Path is a directory', 'EISDIR'],
};

function refuseCopy(code, message, path) {
  refuse(code, COPY_FAULTS[code][0], 'cp', COPY_FAULTS[code][1], message, path);
}

const isSameFile = (one, other) => typeof other !== 'number' && one.ino === other.ino && one.dev === other.dev;

function checkPair(source, stats, target, existing) {
  if (existing === undefined) return;
  if (isSameFile(stats, existing)) refuseCopy('ERR_FS_CP_EINVAL', 'src and dest cannot be the same', target);
  if (stats.isDirectory() === existing.isDirectory()) return;
  if (stats.isDirectory())
    refuseCopy('ERR_FS_CP_DIR_TO_NON_DIR', `cannot overwrite non-directory ${target} with directory ${source}`, target);
  refuseCopy('ERR_FS_CP_NON_DIR_TO_DIR', `cannot overwrite directory ${target} with non-directory ${source}`, target);
}

function checkNotInside(source, stats, target) {
  for (let above = paths.resolve(`${target}`); above !== '/'; ) {
    above = paths.dirname(above);
    if (isSameFile(stats, readStats(above, true, true))) {
      refuseCopy('ERR_FS_CP_EINVAL', `cannot copy ${source} to a subdirectory of self ${target}`, target);
    }
  }
}

function copyFile(source, stats, target, existing, options) {
  if (existing !== undefined) {
    if (!options.force)
      return options.errorOnExist && refuseCopy('ERR_FS_CP_EEXIST', `${target} already exists`, target);
    entries.unlinkSync(target);
  }
  copyFileSync(source, target, options.mode);
  if (options.preserveTimestamps) entries.utimesSync(target, stats.atime, stats.mtime);
}

function copyLink(source, target, existing, options) {
  let destination = entries.readlinkSync(source);
  if (!options.verbatimSymlinks) destination = paths.resolve(paths.dirname(`${source}`), destination);
  if (existing?.isSymbolicLink()) entries.unlinkSync(target);
  entries.symlinkSync(destination, target);
}

// Yields what the filter returns, and is given it back once it is no promise. So one walk serves cp and cpSync.
function* copyEntry(source, target, options, isRoot) {
  if (options.filter && !(yield options.filter(`${source}`, `${target}`))) return;
  const stat = options.dereference ? entries.statSync : entries.lstatSync;
  const stats = stat(source, { bigint: true });
  const existing = stat(target, { bigint: true, throwIfNoEntry: false });
  checkPair(source, stats, target, existing);
  if (stats.isSocket()) refuseCopy('ERR_FS_CP_SOCKET', `cannot copy a socket file: ${target}`, target);
  if (stats.isFIFO()) refuseCopy('ERR_FS_CP_FIFO_PIPE', `cannot copy a FIFO pipe: ${target}`, target);
  if (isRoot) {
    if (stats.isDirectory()) checkNotInside(source, stats, target);
    if (stats.isDirectory() && !options.recursive)
      refuseCopy('ERR_FS_EISDIR', `${source} is a directory (not copied)`, source);
    entries.mkdirSync(paths.dirname(`${target}`), { recursive: true });
  }
  if (stats.isSymbolicLink()) return copyLink(source, target, existing, options);
  if (!stats.isDirectory()) return copyFile(source, stats, target, existing, options);
  if (existing === undefined) entries.mkdirSync(target);
  for (const { name } of childrenOf(source))
    yield* copyEntry(childPath(source, name), childPath(target, name), options, false);
  if (existing === undefined) entries.chmodSync(target, Number(stats.mode));
}

function startCopy(source, target, given = {}) {
  validate().validateObject(given, 'options');
  const options = { filter: given.filter, mode: getModeBits(given.mode) };
  for (const name of ['dereference', 'errorOnExist', 'force', 'preserveTimestamps', 'recursive', 'verbatimSymlinks']) {
    options[name] = getBoolean(given[name], `options.${name}`, name === 'force');
  }
  if (options.dereference && options.verbatimSymlinks) {
    throw require('internal/errors').ERR_INCOMPATIBLE_OPTION_PAIR('dereference', 'verbatimSymlinks');
  }
  if (options.filter !== undefined) validate().validateFunction(options.filter, 'options.filter');
  return copyEntry(getPath(source, 'src'), getPath(target, 'dest'), options, true);
}

function copy(source, target, options) {
  const walk = startCopy(source, target, options);
  for (let step = walk.next(); !step.done; step = walk.next(step.value)) {
    if (step.value instanceof Promise)
      throw require('internal/errors').ERR_INVALID_RETURN_VALUE('boolean', 'filter', step.value);
  }
}

async function finishCopy(walk) {
  for (let step = walk.next(); !step.done; ) step = walk.next(await step.value);
}

module.exports = { copy, finishCopy, remove, startCopy };
