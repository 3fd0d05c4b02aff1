const { isAscii, isUtf8, transcode } = require('buffer');
const { randomIntegers, report, reportMany } = require('../fixtures/outcomes');

const encodings = ['utf8', 'UCS-2', 'binary', 'ascii', 'base64', 'base64url', 'hex'];
for (const encoding of encodings) console.log(encoding, JSON.stringify(Buffer.from('aé€😀\ud800>?').toString(encoding)));
report(
  () => ['YQ==YQ==', '=YQ', 'YW Jj\n', 'Y*Q', 'Y', '-_+/'].map((text) => Buffer.from(text, 'base64')),
  () => ['1', '1g22', 'aBcD0'].map((text) => Buffer.from(text, 'hex')),
  () => Buffer.from('a', 'utf7'),
  () => Buffer.from('a').toString(null),
  () => Buffer.from('abcd').toString(undefined, -1, '3'),
  () => [Buffer.byteLength('é', 'unknown'), Buffer.byteLength(new Uint16Array(2)), Buffer.isEncoding('HEX'), Buffer.isEncoding('')],
  () => Buffer.byteLength(1),
  () => Buffer.from('é'.repeat(50000)).toString() === 'é'.repeat(50000),
  () => Buffer.from(`${'QUJD'.repeat(20000)}\n\n\n\n`, 'base64').length,
  () => transcode(Buffer.from('é€'), 'utf8', 'latin1'),
  () => transcode(Buffer.from('é€'), 'utf8', 'hex'),
  () => isUtf8('a'),
  () => [btoa('é\0a'), atob(' 6Q Bh'), atob('YQ'), atob('YQ==')],
);

const random = randomIntegers(2);
const pick = (choices) => choices[random(choices.length)];
const some = (choices) => Array.from({ length: random(8) }, () => pick(choices));
const texts = ['a', 'QUJD', '0123456789abcdef'.repeat(5), '=', ' ', 'é', '€', '😀', '\ud83d', '\ude00', 'é'.repeat(70)];
const runs = [[97], Array(70).fill(98), [0xc3, 0xa9], [0xe2, 0x82, 0xac], [0xf0, 0x9f, 0x98, 0x80], [0x80], [0xc3], [0xe2, 0x82], [0xed, 0xa0, 0x80], [0xc0, 0x80], [0xf4, 0x90], [0xff]];
for (const encoding of encodings) {
  reportMany(`from ${encoding}`, 100, (i, text = some(texts).join('')) => [text, Buffer.from(text, encoding).toString('hex'), Buffer.byteLength(text, encoding)]);
  reportMany(`to ${encoding}`, 100, (i, bytes = Buffer.from(some(runs).flat())) => [bytes.toString('hex'), bytes.toString(encoding)]);
  reportMany(`write ${encoding}`, 100, (i, text = some(texts).join(''), room = Buffer.alloc(1 + random(12))) => {
    return [text, room.subarray(0, 1 + room.write(text, 1, encoding))];
  });
}
for (const encoding of ['base64', 'base64url', 'hex']) {
  reportMany(`long ${encoding}`, 60, () => {
    const text = Buffer.from(Array.from({ length: random(200) }, () => random(256))).toString(encoding);
    const at = random(text.length + 1);
    const marred = text.slice(0, at) + String.fromCharCode(random(256)) + text.slice(at);
    return [text, Buffer.from(text, encoding).toString('latin1'), Buffer.from(marred, encoding).toString('latin1')];
  });
}
reportMany('every digit', 256, (i) => Buffer.from(`${'A'.repeat(i % 32)}${String.fromCharCode(i)}${'B'.repeat(40)}`, 'base64'));
reportMany('long utf8', 60, (i, text = some(texts).join('').repeat(9)) => [Buffer.byteLength(text), Buffer.from(text).toString()]);
reportMany('validity', 200, (i, bytes = Buffer.from(some(runs).flat())) => [bytes.toString('hex'), isUtf8(bytes), isAscii(bytes)]);
