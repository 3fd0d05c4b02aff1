// The methods of Buffer that read and write numbers.
'use strict';

const validate = () => require('internal/validate');

function badIndex(value, name, min, max) {
  validate().validateNumber(value, name);
  if (Math.floor(value) !== value) validate().outOfRange(name, 'an integer', value);
  if (max < 0) throw require('internal/errors').ERR_BUFFER_OUT_OF_BOUNDS();
  validate().outOfRange(name, `>= ${min} and <= ${max}`, value);
}

// The last byte of the number, once it is known that all of them are there.
function lastByte(buffer, offset, size) {
  const last = typeof offset === 'number' && offset >= 0 ? buffer[offset + size - 1] : undefined;
  return last ?? badIndex(offset, 'offset', 0, buffer.length - size);
}

function checkSize(size) {
  if (!(typeof size === 'number' && size >= 1 && size <= 6 && size % 1 === 0)) badIndex(size, 'byteLength', 1, 6);
  return size;
}

function badValue(value, min, max, size) {
  const n = typeof min === 'bigint' ? 'n' : '';
  const power = `2${n} ** ${size * 8 - (min < 0 ? 1 : 0)}${n}`;
  const range = size > 4 ? `>= ${min < 0 ? `-(${power})` : `0${n}`} and < ${power}` : `>= ${min} and <= ${max}`;
  validate().outOfRange('value', range, value);
}

function checkWrite(buffer, value, offset, size, min, max) {
  if (value < min || value > max) badValue(value, min, max, size);
  lastByte(buffer, offset, size);
}

function write8(buffer, value, offset, min, max) {
  checkWrite(buffer, value, offset, 1, min, max);
  buffer[offset] = value;
  return offset + 1;
}

// `flip` is 0 for little-endian, and all ones below the size for big-endian.
function write16(buffer, value, offset, flip, min, max) {
  checkWrite(buffer, value, offset, 2, min, max);
  buffer[offset + flip] = value;
  buffer[offset + (1 ^ flip)] = value >> 8;
  return offset + 2;
}

function write32(buffer, value, offset, flip, min, max) {
  checkWrite(buffer, value, offset, 4, min, max);
  buffer[offset + flip] = value;
  buffer[offset + (1 ^ flip)] = value >> 8;
  buffer[offset + (2 ^ flip)] = value >> 16;
  buffer[offset + (3 ^ flip)] = value >> 24;
  return offset + 4;
}

const read16LE = (buffer, at) => (lastByte(buffer, at, 2) << 8) | buffer[at];
const read16BE = (buffer, at) => lastByte(buffer, at, 2) | (buffer[at] << 8);
const read32LE = (buffer, at) =>
  (lastByte(buffer, at, 4) << 24) | (buffer[at + 2] << 16) | (buffer[at + 1] << 8) | buffer[at];
const read32BE = (buffer, at) =>
  lastByte(buffer, at, 4) | (buffer[at + 2] << 8) | (buffer[at + 1] << 16) | (buffer[at] << 24);

function readSized(buffer, offset, size, isBigEndian, isSigned) {
  if (offset === undefined) validate().validateNumber(offset, 'offset');
  lastByte(buffer, offset, checkSize(size));
  let value = 0;
  for (let i = 0; i < size; i++) value = value * 256 + buffer[offset + (isBigEndian ? i : size - 1 - i)];
  return isSigned && value >= 2 ** (size * 8 - 1) ? value - 2 ** (size * 8) : value;
}

function writeSized(buffer, value, offset, size, isBigEndian, isSigned) {
  const span = 2 ** (checkSize(size) * 8);
  const min = isSigned ? -span / 2 : 0;
  checkWrite(buffer, value, offset, size, min, min + span - 1);
  value = Math.trunc(value);
  for (let i = 0; i < size; i++, value = Math.floor(value / 256))
    buffer[offset + (isBigEndian ? size - 1 - i : i)] = value;
  return offset + size;
}

// Floats and BigInts pass through these eight bytes, little-endian.
let bytes, floats, doubles, signed, unsigned;

function prepare() {
  bytes = new Uint8Array(8);
  floats = new Float32Array(bytes.buffer);
  doubles = new Float64Array(bytes.buffer);
  signed = new BigInt64Array(bytes.buffer);
  unsigned = new BigUint64Array(bytes.buffer);
}

function load(buffer, offset, size, flip) {
  if (bytes === undefined) prepare();
  lastByte(buffer, offset, size);
  for (let i = 0; i < size; i++) bytes[i] = buffer[offset + (i ^ flip)];
}

function store(buffer, offset, size, flip) {
  for (let i = 0; i < size; i++) buffer[offset + (i ^ flip)] = bytes[i];
  return offset + size;
}

function writeFloat(buffer, value, offset, size, flip) {
  if (bytes === undefined) prepare();
  lastByte(buffer, offset, size);
  (size === 4 ? floats : doubles)[0] = value;
  return store(buffer, offset, size, flip);
}

function writeBigInt(buffer, value, offset, flip, min) {
  if (bytes === undefined) prepare();
  checkWrite(buffer, value, offset, 8, min, min + 0xffff_ffff_ffff_ffffn);
  unsigned[0] = value & 0xffff_ffff_ffff_ffffn;
  return store(buffer, offset, 8, flip);
}

// biome-ignore format: a table.
module.exports = function addNumberMethods(p) {
  p.readUint8 = p.readUInt8 = function (offset = 0) { return lastByte(this, offset, 1); };
  p.readUint16LE = p.readUInt16LE = function (offset = 0) { return read16LE(this, offset); };
  p.readUint16BE = p.readUInt16BE = function (offset = 0) { return read16BE(this, offset); };
  p.readUint32LE = p.readUInt32LE = function (offset = 0) { return read32LE(this, offset) >>> 0; };
  p.readUint32BE = p.readUInt32BE = function (offset = 0) { return read32BE(this, offset) >>> 0; };
  p.readUintLE = p.readUIntLE = function (offset, size) { return readSized(this, offset, size, false, false); };
  p.readUintBE = p.readUIntBE = function (offset, size) { return readSized(this, offset, size, true, false); };
  p.readBigUint64LE = p.readBigUInt64LE = function (offset = 0) { load(this, offset, 8, 0); return unsigned[0]; };
  p.readBigUint64BE = p.readBigUInt64BE = function (offset = 0) { load(this, offset, 8, 7); return unsigned[0]; };
  p.readInt8 = function (offset = 0) { return (lastByte(this, offset, 1) << 24) >> 24; };
  p.readInt16LE = function (offset = 0) { return (read16LE(this, offset) << 16) >> 16; };
  p.readInt16BE = function (offset = 0) { return (read16BE(this, offset) << 16) >> 16; };
  p.readInt32LE = function (offset = 0) { return read32LE(this, offset); };
  p.readInt32BE = function (offset = 0) { return read32BE(this, offset); };
  p.readIntLE = function (offset, size) { return readSized(this, offset, size, false, true); };
  p.readIntBE = function (offset, size) { return readSized(this, offset, size, true, true); };
  p.readBigInt64LE = function (offset = 0) { load(this, offset, 8, 0); return signed[0]; };
  p.readBigInt64BE = function (offset = 0) { load(this, offset, 8, 7); return signed[0]; };
  p.readFloatLE = function (offset = 0) { load(this, offset, 4, 0); return floats[0]; };
  p.readFloatBE = function (offset = 0) { load(this, offset, 4, 3); return floats[0]; };
  p.readDoubleLE = function (offset = 0) { load(this, offset, 8, 0); return doubles[0]; };
  p.readDoubleBE = function (offset = 0) { load(this, offset, 8, 7); return doubles[0]; };

  p.writeUint8 = p.writeUInt8 = function (value, at = 0) { return write8(this, +value, at, 0, 0xff); };
  p.writeUint16LE = p.writeUInt16LE = function (value, at = 0) { return write16(this, +value, at, 0, 0, 0xffff); };
  p.writeUint16BE = p.writeUInt16BE = function (value, at = 0) { return write16(this, +value, at, 1, 0, 0xffff); };
  p.writeUint32LE = p.writeUInt32LE = function (value, at = 0) { return write32(this, +value, at, 0, 0, 0xffffffff); };
  p.writeUint32BE = p.writeUInt32BE = function (value, at = 0) { return write32(this, +value, at, 3, 0, 0xffffffff); };
  p.writeUintLE = p.writeUIntLE = function (n, at, size) { return writeSized(this, +n, at, size, false, false); };
  p.writeUintBE = p.writeUIntBE = function (n, at, size) { return writeSized(this, +n, at, size, true, false); };
  p.writeBigUint64LE = p.writeBigUInt64LE = function (value, at = 0) { return writeBigInt(this, value, at, 0, 0n); };
  p.writeBigUint64BE = p.writeBigUInt64BE = function (value, at = 0) { return writeBigInt(this, value, at, 7, 0n); };
  p.writeInt8 = function (value, at = 0) { return write8(this, +value, at, -0x80, 0x7f); };
  p.writeInt16LE = function (value, at = 0) { return write16(this, +value, at, 0, -0x8000, 0x7fff); };
  p.writeInt16BE = function (value, at = 0) { return write16(this, +value, at, 1, -0x8000, 0x7fff); };
  p.writeInt32LE = function (value, at = 0) { return write32(this, +value, at, 0, -0x80000000, 0x7fffffff); };
  p.writeInt32BE = function (value, at = 0) { return write32(this, +value, at, 3, -0x80000000, 0x7fffffff); };
  p.writeIntLE = function (value, at, size) { return writeSized(this, +value, at, size, false, true); };
  p.writeIntBE = function (value, at, size) { return writeSized(this, +value, at, size, true, true); };
  p.writeBigInt64LE = function (value, at = 0) { return writeBigInt(this, value, at, 0, -0x8000000000000000n); };
  p.writeBigInt64BE = function (value, at = 0) { return writeBigInt(this, value, at, 7, -0x8000000000000000n); };
  p.writeFloatLE = function (value, at = 0) { return writeFloat(this, +value, at, 4, 0); };
  p.writeFloatBE = function (value, at = 0) { return writeFloat(this, +value, at, 4, 3); };
  p.writeDoubleLE = function (value, at = 0) { return writeFloat(this, +value, at, 8, 0); };
  p.writeDoubleBE = function (value, at = 0) { return writeFloat(this, +value, at, 8, 7); };
};
