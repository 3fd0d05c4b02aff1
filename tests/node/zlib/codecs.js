const zlib = require('zlib');
const { once } = require('events');
const { Readable } = require('stream');
const { buffer } = require('stream/consumers');
const { promisify } = require('util');
const { randomIntegers, report, reportAsync, reportCodes } = require('../fixtures/outcomes');

const random = randomIntegers(6);
const text = Buffer.from(Array.from({ length: 30000 }, () => `wé${random(3000)} `).join(''));
const hex = (digits) => Buffer.from(digits, 'hex');
const dictionary = Buffer.from('abcdef');
const quickly = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 3 } };
const pairs = [['Gzip', 'Gunzip'], ['Deflate', 'Inflate'], ['DeflateRaw', 'InflateRaw'], ['Gzip', 'Unzip'], ['Deflate', 'Unzip'], ['BrotliCompress', 'BrotliDecompress', quickly], ['ZstdCompress', 'ZstdDecompress']];

report(
  () => [zlib.gzipSync('abc'), zlib.deflateSync(''), zlib.deflateRawSync('abc', { level: 0 })],
  () => `${zlib.brotliDecompressSync(hex('0b018061626303'))} ${zlib.zstdDecompressSync(hex('28b52ffd2003190000616263'))}`,
  () => `${zlib.gunzipSync(Buffer.concat([zlib.gzipSync('a'), zlib.gzipSync('b'), Buffer.alloc(3)]))}`,
  () => `${zlib.inflateSync(zlib.deflateSync('abcdef', { dictionary }), { dictionary })}`,
  () => `${zlib.gunzipSync(zlib.gzipSync('abc').subarray(0, 15), { finishFlush: zlib.constants.Z_SYNC_FLUSH })}`,
  () => zlib.inflateSync(Buffer.concat([zlib.deflateSync('a'), dictionary]), { info: true }).engine.bytesWritten,
  () => zlib.gunzipSync(Buffer.concat([zlib.gzipSync('a'), dictionary])),
  () => zlib.gunzipSync(zlib.gzipSync(text).subarray(0, -3)),
  () => zlib.gunzipSync(zlib.gzipSync(text).fill(0, 1000, 1010)).length < 0,
  () => zlib.gunzipSync(''),
  () => zlib.inflateSync(zlib.deflateSync('a', { dictionary })),
  () => zlib.inflateSync(zlib.deflateSync('a', { dictionary }), { dictionary: text }),
  () => zlib.brotliDecompressSync('abcdef'),
  () => zlib.zstdDecompressSync('abcdef'),
  () => zlib.zstdDecompressSync(zlib.zstdCompressSync(text).subarray(0, 100)),
  () => zlib.gunzipSync(zlib.gzipSync(text), { maxOutputLength: text.length - 1 }),
  () => zlib.gunzipSync(zlib.gzipSync(text), { maxOutputLength: text.length }).length,
  () => zlib.gzipSync(1),
  () => zlib.gzipSync('a', { level: 10 }),
  () => zlib.brotliCompressSync('a', { params: { 99: 1 } }),
  () => [zlib.crc32('é'), zlib.crc32(text, 5), zlib.crc32('', 5), zlib.codes.Z_OK, zlib.codes[-3], zlib.Z_FINISH],
);
reportCodes(() => zlib.zstdCompressSync('a', { params: { [zlib.constants.ZSTD_c_strategy]: 99 } }));

const pieces = (data) => Readable.from([data.subarray(0, 1), data.subarray(1, 5000), data.subarray(5000)]);
const verb = (name) => name[0].toLowerCase() + name.slice(1);
reportAsync(
  async () => {
    for (const [packer, unpacker, options] of pairs) {
      const streamed = await buffer(pieces(text).pipe(zlib[`create${packer}`](options)));
      const whole = await promisify(zlib[verb(packer)])(text, options);
      const results = [zlib[`${verb(unpacker)}Sync`](streamed), zlib[`${verb(unpacker)}Sync`](whole), await buffer(pieces(whole).pipe(new zlib[unpacker]()))];
      console.log(packer, unpacker, whole.length < text.length / 2, ...results.map((result) => result.equals(text)));
    }
  },
  () => promisify(zlib.gunzip)('abc'),
  () => buffer(zlib.createGunzip().end(zlib.gzipSync(text).subarray(0, 100))),
  () => buffer(zlib.createInflate().end(Buffer.concat([zlib.deflateSync('a'), dictionary]))),
  async () => {
    const stream = zlib.createDeflateRaw();
    stream.write('abc');
    await new Promise((resolve) => stream.flush(resolve));
    const first = stream.read();
    await new Promise((resolve) => stream.params(0, 0, resolve));
    const rest = await buffer(stream.end('aaaaaaaaaaaa'));
    return [first, rest.includes('aaaaaaaaaaaa'), `${zlib.inflateRawSync(Buffer.concat([first, rest]))}`, stream.bytesWritten];
  },
  async () => {
    const stream = zlib.createGunzip().end(zlib.gzipSync(Buffer.alloc(5e6)));
    await once(stream, 'readable');
    await new Promise((resolve) => setTimeout(resolve, 20));
    return [stream.readableLength < 1e6, (await buffer(stream)).length];
  },
);
