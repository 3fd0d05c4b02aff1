// https://nodejs.org/api/fs.html#promises-api
'use strict';

const { getConstants } = require('internal/fs/arguments');
const work = require('internal/fs/callbacks');
const { sync } = require('internal/fs/contents');
const entries = require('internal/fs/entries');
const { promised, readFile, writeFile } = require('internal/fs/promised');
const { defineLazy } = require('internal/lazy');

function withPromise(synchronous) {
  return (...args) => promised((done) => work.attempt(() => synchronous(...args), done));
}

// A FileHandle has methods of the same names.
const isHandle = (file) =>
  typeof file === 'object' && typeof file?.fd === 'number' && typeof file.readFile === 'function';

module.exports = {
  access: withPromise(entries.accessSync),
  chmod: withPromise(entries.chmodSync),
  chown: withPromise(entries.chownSync),
  copyFile: withPromise(sync.copyFileSync),
  lchown: withPromise(entries.lchownSync),
  link: withPromise(entries.linkSync),
  lstat: withPromise(entries.lstatSync),
  lutimes: withPromise(entries.lutimesSync),
  mkdir: withPromise(entries.mkdirSync),
  mkdtemp: withPromise(entries.mkdtempSync),
  opendir: withPromise(entries.opendirSync),
  readdir: withPromise(entries.readdirSync),
  readlink: withPromise(entries.readlinkSync),
  realpath: withPromise(entries.realpathSync.native),
  rename: withPromise(entries.renameSync),
  rm: withPromise(entries.rmSync),
  rmdir: withPromise(entries.rmdirSync),
  stat: withPromise(entries.statSync),
  statfs: withPromise(entries.statfsSync),
  symlink: withPromise(entries.symlinkSync),
  truncate: withPromise(sync.truncateSync),
  unlink: withPromise(entries.unlinkSync),
  utimes: withPromise(entries.utimesSync),

  readFile: (file, options) => (isHandle(file) ? file.readFile(options) : readFile(file, options)),
  writeFile: (file, data, options) =>
    isHandle(file) ? file.writeFile(data, options) : writeFile(file, data, options, 'w'),
  appendFile: (file, data, options) =>
    isHandle(file) ? file.appendFile(data, options) : writeFile(file, data, options, 'a'),
  cp: (source, target, options) => promised((done) => work.cp(source, target, options, done)),
  watch: (path, options) => require('internal/fs/watch').watchEvents(path, options),

  async open(path, flags, mode) {
    const FileHandle = require('internal/fs/file_handle');
    return new FileHandle(await promised((done) => work.open(path, flags, mode, done)));
  },

  async *glob(pattern, options) {
    yield* entries.globSync(pattern, options);
  },

  async mkdtempDisposable(prefix, options) {
    const made = entries.mkdtempDisposableSync(prefix, options);
    const remove = withPromise(made.remove);
    return { __proto__: null, path: made.path, remove, [Symbol.asyncDispose]: remove };
  },

  async lchmod() {
    throw require('internal/errors').ERR_METHOD_NOT_IMPLEMENTED('lchmod()');
  },
};

defineLazy(module.exports, 'constants', getConstants);
