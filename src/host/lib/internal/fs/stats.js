// https://nodejs.org/api/fs.html#class-fsstats
'use strict';

const native = binding('fs');

const FIELD_COUNT = 18;
const fields = new Float64Array(FIELD_COUNT);

const hasType = (stats, type) => (Number(stats.mode) & 0o170000) === type;

// biome-ignore format: a table.
const common = {
  isDirectory() { return hasType(this, 0o040000); },
  isFile() { return hasType(this, 0o100000); },
  isBlockDevice() { return hasType(this, 0o060000); },
  isCharacterDevice() { return hasType(this, 0o020000); },
  isSymbolicLink() { return hasType(this, 0o120000); },
  isFIFO() { return hasType(this, 0o010000); },
  isSocket() { return hasType(this, 0o140000); },
};

// Dates are made when first read.
for (const name of ['atime', 'mtime', 'ctime', 'birthtime']) {
  Object.defineProperty(common, name, {
    enumerable: true,
    configurable: true,
    get() {
      return (this[name] = new Date(Math.round(Number(this[`${name}Ms`]))));
    },
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
    },
  });
}

function Stats(dev, mode, nlink, uid, gid, rdev, blksize, ino, size, blocks, atimeMs, mtimeMs, ctimeMs, birthtimeMs) {
  this.dev = dev;
  this.mode = mode;
  this.nlink = nlink;
  this.uid = uid;
  this.gid = gid;
  this.rdev = rdev;
  this.blksize = blksize;
  this.ino = ino;
  this.size = size;
  this.blocks = blocks;
  this.atimeMs = atimeMs;
  this.mtimeMs = mtimeMs;
  this.ctimeMs = ctimeMs;
  this.birthtimeMs = birthtimeMs;
}
Object.setPrototypeOf(Stats.prototype, common);

function BigIntStats(values) {
  const times = [10, 12, 14, 16].map((at) => values[at] * 1_000_000_000n + values[at + 1]);
  const counts = new BigUint64Array(values.buffer, 0, 10);
  Stats.call(this, ...counts, ...times.map((time) => time / 1_000_000n));
  [this.atimeNs, this.mtimeNs, this.ctimeNs, this.birthtimeNs] = times;
}
Object.setPrototypeOf(BigIntStats.prototype, common);

// biome-ignore format: a table.
const statsOf = (f) => new Stats(f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7], f[8], f[9],
  f[10] * 1e3 + f[11] / 1e6, f[12] * 1e3 + f[13] / 1e6, f[14] * 1e3 + f[15] / 1e6, f[16] * 1e3 + f[17] / 1e6);

// Of a path or a descriptor. A failure gives a negative number.
function readStats(target, followsLinks, bigint) {
  if (!bigint) return native.stat(target, followsLinks, fields) || statsOf(fields);
  const values = new BigInt64Array(FIELD_COUNT);
  return native.stat(target, followsLinks, values) || new BigIntStats(values);
}

function emptyStats(bigint) {
  return bigint ? new BigIntStats(new BigInt64Array(FIELD_COUNT)) : statsOf(new Float64Array(FIELD_COUNT));
}

function StatFs(values) {
  [this.type, this.bsize, this.frsize, this.blocks, this.bfree, this.bavail, this.files, this.ffree] = values;
}

function readFileSystemStats(path, bigint) {
  const values = bigint ? new BigInt64Array(8) : fields;
  return native.statfs(path, values) || new StatFs(values);
}

const kType = Symbol('type');

// https://nodejs.org/api/fs.html#class-fsdirent. The type is one of the UV_DIRENT_ constants.
// biome-ignore format: a table.
class Dirent {
  constructor(name, type, parentPath) {
    this.name = name;
    this.parentPath = parentPath;
    this[kType] = type;
  }

  isFile() { return this[kType] === 1; }
  isDirectory() { return this[kType] === 2; }
  isSymbolicLink() { return this[kType] === 3; }
  isFIFO() { return this[kType] === 4; }
  isSocket() { return this[kType] === 5; }
  isCharacterDevice() { return this[kType] === 6; }
  isBlockDevice() { return this[kType] === 7; }
}

module.exports = { DIRECTORY: 2, LINK: 3, Dirent, Stats, emptyStats, readFileSystemStats, readStats };
