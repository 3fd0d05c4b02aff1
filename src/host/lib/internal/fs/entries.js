// The synchronous functions that work on directories, links and the attributes of files.
'use strict';

const native = binding('fs');
const {
  EEXIST,
  ENOENT,
  ENOTDIR,
  check,
  childPath,
  fail,
  finishName,
  getBoolean,
  getDescriptor,
  getMode,
  getModeBits,
  getOptions,
  getPath,
  nameEncoding,
  toUnixTimestamp,
} = require('internal/fs/arguments');
const { DIRECTORY, LINK, Dirent, readFileSystemStats, readStats } = require('internal/fs/stats');

const validate = () => require('internal/validate');

function statPath(path, options, followsLinks) {
  path = getPath(path);
  const stats = readStats(path, followsLinks, options?.bigint);
  if (typeof stats !== 'number') return stats;
  if (options?.throwIfNoEntry === false && (stats === ENOENT || (stats === ENOTDIR && followsLinks))) return undefined;
  return fail(stats, followsLinks ? 'stat' : 'lstat', path);
}

function isDirectory(path) {
  const stats = readStats(path, true);
  return typeof stats !== 'number' && stats.isDirectory();
}

function listNames(path, encoding) {
  const names = check(native.readdir(path, nameEncoding(encoding), false), 'scandir', path);
  return encoding === 'buffer' ? names.map((name) => finishName(name, encoding)) : names;
}

// Breadth first. As in Node, links to directories are followed only when types are not asked for.
function listEntries(root, encoding, withTypes, isRecursive) {
  const results = [];
  const queue = [root, undefined];
  for (let next = 0; next < queue.length; next += 2) {
    const path = queue[next];
    const prefix = queue[next + 1];
    const list = check(native.readdir(path, nameEncoding(encoding), true), 'scandir', path);
    for (let i = 0; i < list.length; i += 2) {
      const name = finishName(list[i], encoding);
      const type = list[i + 1];
      const entry = withTypes ? new Dirent(name, type, path) : prefix === undefined ? name : childPath(prefix, name);
      results.push(entry);
      if (isRecursive && (type === DIRECTORY || (type === LINK && !withTypes && isDirectory(childPath(path, name))))) {
        queue.push(childPath(path, name), entry);
      }
    }
  }
  return results;
}

function parentOf(path) {
  const { dirname } = require('path');
  return typeof path === 'string' ? dirname(path) : finishName(dirname(path.toString('latin1')), 'buffer');
}

// Gives the first directory that it made, undefined if there was none to make, or a failure.
function makeDirectories(path, mode) {
  let status = native.mkdir(path, mode);
  let first;
  if (status === ENOENT && parentOf(path).length < path.length) {
    first = makeDirectories(parentOf(path), mode);
    if (typeof first === 'number') return first === EEXIST ? ENOTDIR : first;
    status = native.mkdir(path, mode);
  }
  if (status === 0) return first ?? `${path}`;
  const stats = readStats(path, true);
  if (typeof stats === 'number') return status === EEXIST ? stats : status;
  return stats.isDirectory() ? first : EEXIST;
}

// Node reports the first name along the path that cannot be found.
function failToResolve(status, path) {
  while (path !== '/' && native.access(parentOf(path), 0) < 0) path = parentOf(path);
  fail(status, typeof readStats(path, false) === 'number' ? 'lstat' : 'stat', path);
}

function realpathSync(path, options) {
  const { encoding } = getOptions(options);
  path = require('path').resolve(`${getPath(typeof path === 'object' ? path : `${path}`)}`);
  const real = native.realpath(path, nameEncoding(encoding));
  if (typeof real === 'string') return finishName(real, encoding);
  // The link of a pipe in /proc leads to no path.
  return real === ENOENT && native.access(path, 0) === 0 ? path : failToResolve(real, path);
}

realpathSync.native = function (path, options) {
  const { encoding } = getOptions(options);
  path = getPath(path);
  return finishName(check(native.realpath(path, nameEncoding(encoding)), 'realpath', path), encoding);
};

function changeOwner(target, followsLinks, uid, gid, syscall) {
  validate().validateInteger(uid, 'uid', -1, 2 ** 32 - 1);
  validate().validateInteger(gid, 'gid', -1, 2 ** 32 - 1);
  check(native.chown(target, followsLinks, uid, gid), syscall, typeof target === 'number' ? undefined : target);
}

function changeTimes(target, followsLinks, accessed, modified, syscall) {
  const path = typeof target === 'number' ? undefined : target;
  accessed = toUnixTimestamp(accessed, path === undefined ? 'atime' : 'time');
  modified = toUnixTimestamp(modified, path === undefined ? 'mtime' : 'time');
  check(native.utimes(target, followsLinks, accessed, modified), syscall, path);
}

function mkdtempSync(prefix, options) {
  const { encoding } = getOptions(options);
  prefix = getPath(prefix, 'prefix');
  const pattern =
    typeof prefix === 'string' ? `${prefix}XXXXXX` : finishName(`${prefix.toString('latin1')}XXXXXX`, 'buffer');
  return finishName(check(native.mkdtemp(pattern, nameEncoding(encoding)), 'mkdtemp', pattern), encoding);
}

module.exports = {
  accessSync(path, mode) {
    path = getPath(path);
    check(native.access(path, getModeBits(mode)), 'access', path);
  },

  existsSync(path) {
    try {
      path = getPath(path);
    } catch {
      return false;
    }
    return native.access(path, 0) === 0;
  },

  statSync: (path, options) => statPath(path, options, true),
  lstatSync: (path, options) => statPath(path, options, false),
  fstatSync: (fd, options) => check(readStats(getDescriptor(fd), true, options?.bigint), 'fstat'),

  statfsSync(path, options) {
    path = getPath(path);
    return check(readFileSystemStats(path, options?.bigint), 'statfs', path);
  },

  readdirSync(path, options) {
    const { encoding, recursive, withFileTypes } = getOptions(options);
    path = getPath(path);
    const isRecursive = getBoolean(recursive ?? undefined, 'options.recursive');
    return withFileTypes || isRecursive
      ? listEntries(path, encoding, withFileTypes, isRecursive)
      : listNames(path, encoding);
  },

  mkdirSync(path, options) {
    path = getPath(path);
    const isMode = typeof options === 'number' || typeof options === 'string';
    const mode = isMode ? getMode(options) : getMode(options?.mode, 0o777, 'options.mode');
    if (getBoolean(options?.recursive, 'options.recursive')) return check(makeDirectories(path, mode), 'mkdir', path);
    check(native.mkdir(path, mode), 'mkdir', path);
  },

  mkdtempSync,

  mkdtempDisposableSync(prefix, options) {
    const path = mkdtempSync(prefix, options);
    const fullPath = require('path').resolve(`${path}`);
    const remove = () => module.exports.rmSync(fullPath, { recursive: true, force: true });
    return { path, remove, [Symbol.dispose]: remove };
  },

  rmdirSync(path, options) {
    path = getPath(path);
    if (options?.recursive !== undefined)
      validate().wrongValue('options.recursive', options.recursive, 'is no longer supported');
    check(native.rmdir(path), 'rmdir', path);
  },

  unlinkSync(path) {
    path = getPath(path);
    check(native.unlink(path), 'unlink', path);
  },

  renameSync(oldPath, newPath) {
    oldPath = getPath(oldPath, 'oldPath');
    newPath = getPath(newPath, 'newPath');
    check(native.rename(oldPath, newPath), 'rename', oldPath, newPath);
  },

  linkSync(existingPath, newPath) {
    existingPath = getPath(existingPath, 'existingPath');
    newPath = getPath(newPath, 'newPath');
    check(native.link(existingPath, newPath), 'link', existingPath, newPath);
  },

  symlinkSync(target, path, type) {
    if (type !== undefined) validate().validateOneOf(type, 'type', ['dir', 'file', 'junction', null, undefined]);
    target = getPath(target, 'target');
    path = getPath(path);
    check(native.symlink(target, path), 'symlink', target, path);
  },

  readlinkSync(path, options) {
    const { encoding } = getOptions(options);
    path = getPath(path, 'oldPath');
    return finishName(check(native.readlink(path, nameEncoding(encoding)), 'readlink', path), encoding);
  },

  realpathSync,

  chmodSync(path, mode) {
    path = getPath(path);
    check(native.chmod(path, getMode(mode)), 'chmod', path);
  },

  fchmodSync(fd, mode) {
    check(native.chmod(getDescriptor(fd), getMode(mode)), 'fchmod');
  },

  chownSync: (path, uid, gid) => changeOwner(getPath(path), true, uid, gid, 'chown'),
  lchownSync: (path, uid, gid) => changeOwner(getPath(path), false, uid, gid, 'lchown'),
  fchownSync: (fd, uid, gid) => changeOwner(getDescriptor(fd), true, uid, gid, 'fchown'),
  utimesSync: (path, atime, mtime) => changeTimes(getPath(path), true, atime, mtime, 'utime'),
  lutimesSync: (path, atime, mtime) => changeTimes(getPath(path), false, atime, mtime, 'lutime'),
  futimesSync: (fd, atime, mtime) => changeTimes(getDescriptor(fd), true, atime, mtime, 'futime'),

  rmSync: (path, options) => require('internal/fs/trees').remove(path, options),
  cpSync: (source, target, options) => require('internal/fs/trees').copy(source, target, options),
  globSync: (pattern, options) => require('internal/fs/glob')(pattern, options),
  opendirSync: (path, options) => require('internal/fs/dir').openDirectory(path, options),
};
