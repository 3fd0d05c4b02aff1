// https://nodejs.org/api/fs.html. Loading this loads only what the synchronous functions need.
'use strict';

const { getConstants, toUnixTimestamp } = require('internal/fs/arguments');
const { sync } = require('internal/fs/contents');
const entries = require('internal/fs/entries');
const { Dirent, Stats } = require('internal/fs/stats');
const { defineLazily, defineLazy } = require('internal/lazy');

let loadedWork;
const work = () => (loadedWork ??= require('internal/fs/callbacks'));

// The callback comes after whichever arguments are given. It is taken out, so that the rest are undefined.
function takeCallback(args, name = 'cb') {
  let last = args.length - 1;
  while (last > 0 && args[last] === undefined) last--;
  const callback = args[last];
  if (typeof callback !== 'function')
    require('internal/validate').validateFunction(last > 0 ? callback : undefined, name);
  args.length = last;
  return callback;
}

function withCallback(synchronous) {
  return function (...args) {
    const callback = takeCallback(args);
    work().attempt(() => synchronous(...args), callback);
  };
}

const fs = (module.exports = {
  ...sync,
  ...entries,
  access: withCallback(entries.accessSync),
  chmod: withCallback(entries.chmodSync),
  chown: withCallback(entries.chownSync),
  copyFile: withCallback(sync.copyFileSync),
  fchmod: withCallback(entries.fchmodSync),
  fchown: withCallback(entries.fchownSync),
  fstat: withCallback(entries.fstatSync),
  ftruncate: withCallback(sync.ftruncateSync),
  futimes: withCallback(entries.futimesSync),
  glob: withCallback(entries.globSync),
  lchmod: undefined,
  lchmodSync: undefined,
  lchown: withCallback(entries.lchownSync),
  link: withCallback(entries.linkSync),
  lstat: withCallback(entries.lstatSync),
  lutimes: withCallback(entries.lutimesSync),
  mkdir: withCallback(entries.mkdirSync),
  mkdtemp: withCallback(entries.mkdtempSync),
  opendir: withCallback(entries.opendirSync),
  readdir: withCallback(entries.readdirSync),
  readlink: withCallback(entries.readlinkSync),
  realpath: withCallback(entries.realpathSync),
  rename: withCallback(entries.renameSync),
  rm: withCallback(entries.rmSync),
  rmdir: withCallback(entries.rmdirSync),
  stat: withCallback(entries.statSync),
  statfs: withCallback(entries.statfsSync),
  symlink: withCallback(entries.symlinkSync),
  truncate: withCallback(sync.truncateSync),
  unlink: withCallback(entries.unlinkSync),
  utimes: withCallback(entries.utimesSync),

  exists(path, callback) {
    takeCallback([path, callback]);
    work().attempt(
      () => entries.existsSync(path),
      (error, exists) => callback(exists),
    );
  },

  open(...args) {
    const callback = takeCallback(args);
    work().open(args[0], args[1], args[2], callback);
  },

  close(fd, callback = throwIfFailed) {
    takeCallback([fd, callback]);
    work().attempt(() => sync.closeSync(fd), callback);
  },

  read(...args) {
    const callback = takeCallback(args);
    if (args.length <= 2 && !ArrayBuffer.isView(args[1])) {
      args = [args[0], args[1]?.buffer ?? require('internal/buffer').Buffer.alloc(16384), args[1]];
    }
    work().read(args[0], args[1], args[2], args[3], args[4], callback);
  },

  write(...args) {
    const callback = takeCallback(args);
    work().write(args[0], args[1], args[2], args[3], args[4], callback);
  },

  readv(...args) {
    const callback = takeCallback(args);
    work().readv(args[0], args[1], args[2], callback);
  },

  writev(...args) {
    const callback = takeCallback(args);
    work().writev(args[0], args[1], args[2], callback);
  },

  readFile(...args) {
    const callback = takeCallback(args);
    work().readFile(args[0], args[1], callback);
  },

  writeFile(...args) {
    const callback = takeCallback(args);
    work().writeWhole(args[0], args[1], args[2], 'w', callback);
  },

  appendFile(...args) {
    const callback = takeCallback(args);
    work().writeWhole(args[0], args[1], args[2], 'a', callback);
  },

  cp(...args) {
    const callback = takeCallback(args);
    work().cp(args[0], args[1], args[2], callback);
  },

  fsync: (fd, callback) => work().flush(fd, false, takeCallback([fd, callback])),
  fdatasync: (fd, callback) => work().flush(fd, true, takeCallback([fd, callback])),

  createReadStream: (path, options) => new fs.ReadStream(path, options),
  createWriteStream: (path, options) => new fs.WriteStream(path, options),
  watch: (...args) => require('internal/fs/watch').watch(...args),
  watchFile: (...args) => require('internal/fs/watch').watchFile(...args),
  unwatchFile: (...args) => require('internal/fs/watch').unwatchFile(...args),
  openAsBlobSync: (path, options) => new (require('internal/blob').Blob)([sync.readFileSync(path)], options),
  openAsBlob: async (path, options) => fs.openAsBlobSync(path, options),

  Dirent,
  Stats,
  _toUnixTimestamp: toUnixTimestamp,
});

function throwIfFailed(error) {
  if (error) throw error;
}

fs.realpath.native = withCallback(entries.realpathSync.native);

// For util.promisify.
const kPromisified = Symbol.for('nodejs.util.promisify.custom');

function promiseCounts(transfer, countName, dataName) {
  transfer[kPromisified] = (...args) =>
    new Promise((resolve, reject) => {
      transfer(...args, (error, count, data) =>
        error ? reject(error) : resolve({ [countName]: count, [dataName]: data }),
      );
    });
}

fs.exists[kPromisified] = (path) => new Promise((resolve) => fs.exists(path, resolve));
promiseCounts(fs.read, 'bytesRead', 'buffer');
promiseCounts(fs.readv, 'bytesRead', 'buffers');
promiseCounts(fs.write, 'bytesWritten', 'buffer');
promiseCounts(fs.writev, 'bytesWritten', 'buffer');

defineLazily(fs, 'internal/fs/streams', ['ReadStream', 'WriteStream', 'FileReadStream', 'FileWriteStream']);
defineLazily(fs, 'internal/fs/dir', ['Dir']);
defineLazy(fs, 'Utf8Stream', () => require('internal/unsupported').unsupportedFunction('fs.Utf8Stream'));
defineLazy(fs, 'constants', getConstants);
defineLazy(fs, 'promises', () => require('fs/promises'));
