const { outcome, randomIntegers, report, reportMany } = require('../fixtures/outcomes');

const abc = () => Buffer.from('abcabc');
const two = () => Buffer.alloc(2);
report(
  () => [Buffer.alloc(5, 'ab'), Buffer.alloc(3, 257), Buffer.alloc(3, '/w==', 'base64'), Buffer.alloc(1.5), Buffer.of(1, 2)],
  () => Buffer.alloc(-1),
  () => Buffer.allocUnsafe('1'),
  () => [[1, 256, -1], new Uint16Array([1, 258]), { length: 2, 0: 7 }, new String('a'), abc().toJSON()].map((value) => Buffer.from(value)),
  () => Buffer.from({ [Symbol.toPrimitive]: () => 'a' }),
  () => Buffer.from(1),
  () => Buffer.from(Uint8Array.of(1, 2, 3).buffer, 1, 1),
  () => Buffer.from(new ArrayBuffer(2), 3),
  () => Buffer.from(new ArrayBuffer(2), 1, 3),
  () => Buffer.copyBytesFrom(Uint16Array.of(1, 2, 3), 1, 1),
  () => [abc() instanceof Uint8Array, Buffer.isBuffer(new Uint8Array(1)), abc().map((byte) => byte + 1), abc().constructor === Buffer],
  () => [Buffer.concat([two(), abc()], 3), Buffer.concat([abc()], 8), Buffer.concat([])],
  () => Buffer.concat([two(), 'a']),
  () => [abc().slice(-2), abc().subarray(4, 2), abc().subarray('1', 2.5)],
  () => [Buffer.compare(abc(), two()), abc().compare(abc(), 3, 6, 0, 3), two().compare(abc(), 1, 1), abc().equals(abc())],
  () => abc().compare(two(), 0, 3),
  () => abc().equals('abcabc'),
  () => ((buffer) => [buffer.copy(buffer, 1, 0, 100), buffer])(abc()),
  () => two().copy(two(), -1),
  () => two().copy(two(), 0, 3),
  () => [abc().fill('é', 1), abc().fill('', 1, 2), abc().fill(two(), 4), abc().fill('ff', 'hex'), abc().fill(true)],
  () => two().fill('zz', 'hex'),
  () => two().fill('a', 0, 3),
  () => two().write('a', 3),
  () => two().write(1),
  () => [abc().latin1Slice(1, 3), two().hexWrite('ffff', 1), abc().swap16()],
  () => abc().swap32(),
  () => [abc().indexOf('c', 0, 2), abc().lastIndexOf('c', 5, 3), abc().includes('63', 'hex'), Buffer.from('\u6100\0a', 'utf16le').indexOf('a', 'utf16le')],
  () => abc().indexOf({}),
  () => two().readUInt32LE(),
  () => abc().readUInt32LE(3),
  () => abc().readUInt16LE(-1),
  () => abc().readUInt8(1.5),
  () => abc().readUInt8('1'),
  () => abc().readIntLE(0, 7),
  () => abc().writeIntLE(2 ** 47, 0, 6),
  () => abc().writeInt8(200),
  () => Buffer.alloc(8).writeBigUInt64LE(-1n),
);

const random = randomIntegers(3);
const pick = (choices) => choices[random(choices.length)];
reportMany('search', 300, () => {
  const args = [pick(['', 'a', 'bc', 'cab', 'x', 98, 354, Buffer.from('ca')]), pick([undefined, null, -9, -2, 0, 1, 4, 9, NaN])];
  return [args, abc().indexOf(...args), abc().lastIndexOf(...args)];
});
for (const name of Object.keys(Buffer.prototype).filter((key) => /^write./.test(key)).sort()) {
  const results = [0, 1, -2, 200.5, -40000, 2 ** 31, -(2 ** 39), NaN].map((number) => {
    const buffer = Buffer.alloc(10);
    const value = name.includes('Big') ? BigInt(Math.trunc(number) || 7) * 1000003n : number;
    return outcome(() => [buffer[name](value, 1, 5), buffer.toString('hex'), buffer[name.replace('write', 'read')](1, 5)], true);
  });
  reportMany(name, results.length, (i) => results[i]);
}
