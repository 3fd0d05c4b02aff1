const { StringDecoder } = require('string_decoder');
const { randomIntegers, report, reportMany } = require('../fixtures/outcomes');

function Old(encoding) {
  StringDecoder.call(this, encoding);
}
Old.prototype = StringDecoder.prototype;

report(
  () => [new StringDecoder().encoding, new StringDecoder('UCS2').encoding, new Old('hex').write(Buffer.of(1))],
  () => new StringDecoder('utf7'),
  () => new StringDecoder().write(null),
  () => new StringDecoder().end('text'),
  () => new StringDecoder().write(Uint16Array.of(0x6261)),
  () => ((decoder) => [decoder.write(Buffer.of(97, 0xe2, 0x82)), decoder.lastNeed, decoder.lastTotal, decoder.end()])(new StringDecoder()),
);

const random = randomIntegers(5);
for (const encoding of ['utf8', 'utf16le', 'base64', 'base64url', 'hex', 'latin1']) {
  const decoder = new StringDecoder(encoding);
  reportMany(encoding, 100, () => {
    const whole = Buffer.from('a€😀é😀', encoding === 'utf16le' ? encoding : 'utf8');
    if (random(3) === 0) whole[random(whole.length)] = 0x80 + random(0x80);
    const cuts = [0, random(5), 5 + random(3), 8 + random(7)];
    const parts = cuts.slice(1).map((end, i) => decoder.write(whole.subarray(cuts[i], end)));
    return [whole, cuts, parts.join('') + decoder.end()];
  });
}
