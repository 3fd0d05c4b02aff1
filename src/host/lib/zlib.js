// https://nodejs.org/api/zlib.html. Whole buffers need no stream.
'use strict';

const { defineLazily } = require('internal/lazy');
const { Codec, KINDS, constants, isBytes } = require('internal/zlib/codec');

const streams = () => require('internal/zlib/streams');
const validate = () => require('internal/validate');

// Throws for wrong arguments, and gives the work that remains.
function prepare(name, data, options) {
  const codec = new Codec(KINDS[name], options);
  if (typeof data !== 'string' && !isBytes(data))
    validate().wrongType('buffer', ['string', 'Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], data);
  codec.reset();
  return () => {
    const buffer = codec.runWhole(data);
    return options?.info ? { buffer, engine: streams().finishedEngine(name, options, codec.bytesRead) } : buffer;
  };
}

for (const name in KINDS) {
  const verb = name[0].toLowerCase() + name.slice(1);
  exports[verb] = function (data, options, callback) {
    if (typeof options === 'function') [options, callback] = [undefined, options];
    validate().validateFunction(callback, 'callback');
    const work = prepare(name, data, options);
    let outcome;
    try {
      outcome = [null, work()];
    } catch (error) {
      outcome = [error];
    }
    require('internal/completions')(() => callback(...outcome));
  };
  exports[`${verb}Sync`] = (data, options) => prepare(name, data, options)();
  exports[`create${name}`] = (options) => new (streams()[name])(options);
}

defineLazily(exports, 'internal/zlib/streams', Object.keys(KINDS));

exports.crc32 = function crc32(data, value = 0) {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data))
    validate().wrongType('data', ['Buffer', 'TypedArray', 'DataView', 'string'], data);
  validate().validateUint32(value, 'value');
  return binding('zlib').crc32(data, value);
};

exports.constants = constants;
exports.codes = {};
for (const name in constants) {
  // Older programs find zlib's own constants on the module.
  if (!name.startsWith('BROTLI') && !name.startsWith('ZSTD'))
    Object.defineProperty(exports, name, { value: constants[name] });
}
for (const name of [
  'OK',
  'STREAM_END',
  'NEED_DICT',
  'ERRNO',
  'STREAM_ERROR',
  'DATA_ERROR',
  'MEM_ERROR',
  'BUF_ERROR',
  'VERSION_ERROR',
]) {
  exports.codes[(exports.codes[`Z_${name}`] = constants[`Z_${name}`])] = `Z_${name}`;
}

require('internal/unsupported').unsupported(
  'zlib',
  'ZipBuffer ZipEntry ZipFile createZipArchive createZipArchiveSync getMaxZipContentSize setMaxZipContentSize zipFiles',
  exports,
);
