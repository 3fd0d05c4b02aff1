const { randomIntegers, report, reportCodes, reportMany } = require('../fixtures/outcomes');

const bytes = (...values) => Uint8Array.from(values);
report(
  () => [new TextEncoder().encode('é😀\ud800'), new TextEncoder().encode(), new TextEncoder().encoding],
  () => new TextEncoder().encodeInto('a😀é', new Uint8Array(6)),
  () => new TextEncoder().encodeInto('a', []),
  () => [new TextDecoder().decode(bytes(0xef, 0xbb, 0xbf, 97)), new TextDecoder('utf8', { ignoreBOM: true }).decode(bytes(0xef, 0xbb, 0xbf)).length],
  () => [new TextDecoder().decode(new DataView(bytes(97, 98, 99).buffer, 1, 1)), new TextDecoder().decode(bytes(97).buffer), new TextDecoder().decode()],
  () => new TextDecoder('utf-8', { fatal: true }).decode(bytes(0xff)),
  () => new TextDecoder('utf-16', { fatal: true }).decode(bytes(0, 0xd8)),
  () => new TextDecoder('utf-7'),
  () => [' Latin1\n', 'ascii', 'sjis', 'ISO_8859-2', 'utf-16', 'koi8'].map((label) => new TextDecoder(label).encoding),
  () => new TextDecoder('latin1').decode(bytes(0x80, 0x81, 0xe9)),
  () => new TextDecoder('koi8-r').decode(bytes(0xc1, 0xc2)),
  () => ((decoder) => [decoder.decode(bytes(0x93), { stream: true }), decoder.decode(bytes(0xfa, 0x96))])(new TextDecoder('shift_jis')),
  () => new TextDecoder('shift_jis', { fatal: true }).decode(bytes(0x93)),
  () => `${new TextDecoder()} ${new TextEncoder()}`,
);
reportCodes(() => new TextDecoder().decode('a'));

const random = randomIntegers(4);
for (const [label, choices] of [
  ['utf-8', [97, 0xc3, 0xa9, 0xe2, 0x82, 0xf0, 0x9f, 0x98, 0xef, 0xbb, 0xbf]],
  ['utf-16le', [0, 97, 0xd8, 0xdc]],
  ['utf-16be', [0, 97, 0xd8, 0xdc]],
]) {
  const decoder = new TextDecoder(label);
  reportMany(label, 200, () => {
    const chunks = Array.from({ length: 4 }, () => Uint8Array.from({ length: random(4) }, () => choices[random(choices.length)]));
    return [chunks, chunks.map((chunk) => decoder.decode(chunk, { stream: true })).join('') + decoder.decode()];
  });
}
