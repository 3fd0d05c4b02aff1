// https://nodejs.org/api/punycode.html, and https://www.rfc-editor.org/rfc/rfc3492 for the names of the numbers.
'use strict';

const [BASE, T_MIN, T_MAX, SKEW, DAMP, INITIAL_BIAS, INITIAL_N] = [36, 1, 26, 38, 700, 72, 128];
const DIGITS = 'abcdefghijklmnopqrstuvwxyz0123456789';

const ucs2 = {
  decode: (text) => Array.from(text, (character) => character.codePointAt(0)),
  encode: (codePoints) => codePoints.map((code) => String.fromCodePoint(code)).join(''),
};

const threshold = (k, bias) => Math.min(Math.max(k - bias, T_MIN), T_MAX);

function adapt(delta, count, isFirst) {
  delta = Math.floor(delta / (isFirst ? DAMP : 2));
  delta += Math.floor(delta / count);
  let k = 0;
  for (; delta > ((BASE - T_MIN) * T_MAX) / 2; k += BASE) delta = Math.floor(delta / (BASE - T_MIN));
  return k + Math.floor(((BASE - T_MIN + 1) * delta) / (delta + SKEW));
}

function encode(text) {
  const codes = ucs2.decode(text);
  const basic = ucs2.encode(codes.filter((code) => code < INITIAL_N));
  let output = basic && `${basic}-`;
  let [n, delta, bias, handled] = [INITIAL_N, 0, INITIAL_BIAS, basic.length];
  for (const next of new Set(codes.filter((code) => code >= INITIAL_N).sort((one, other) => one - other))) {
    delta += (next - n) * (handled + 1);
    for (const code of codes) {
      if (code < next) delta++;
      if (code !== next) continue;
      let q = delta;
      for (let k = BASE, t; q >= (t = threshold(k, bias)); k += BASE) {
        output += DIGITS[t + ((q - t) % (BASE - t))];
        q = Math.floor((q - t) / (BASE - t));
      }
      output += DIGITS[q];
      bias = adapt(delta, handled + 1, handled++ === basic.length);
      delta = 0;
    }
    [n, delta] = [next + 1, delta + 1];
  }
  return output;
}

function decode(text) {
  const end = Math.max(text.lastIndexOf('-'), 0);
  const codes = ucs2.decode(text.slice(0, end));
  if (codes.some((code) => code >= INITIAL_N)) throw new RangeError('Illegal input >= 0x80 (not a basic code point)');
  for (let at = end && end + 1, n = INITIAL_N, i = 0, bias = INITIAL_BIAS; at < text.length; ) {
    const before = i;
    for (let k = BASE, weight = 1; ; k += BASE) {
      const digit = DIGITS.indexOf(text[at++]?.toLowerCase());
      if (digit < 0) throw new RangeError('Invalid input');
      i += digit * weight;
      if (i >= 2 ** 31) throw new RangeError('Overflow: input needs wider integers to process');
      if (digit < threshold(k, bias)) break;
      weight *= BASE - threshold(k, bias);
    }
    const count = codes.length + 1;
    bias = adapt(i - before, count, before === 0);
    n += Math.floor(i / count);
    i %= count;
    codes.splice(i++, 0, n);
  }
  return ucs2.encode(codes);
}

// Of a domain, or of the domain in an email address.
function mapLabels(text, convert) {
  const start = text.indexOf('@') + 1;
  return (
    text.slice(0, start) +
    text
      .slice(start)
      .split(/[.\u3002\uff0e\uff61]/)
      .map(convert)
      .join('.')
  );
}

module.exports = {
  version: '2.1.0',
  ucs2,
  decode,
  encode,
  toASCII: (text) => mapLabels(text, (label) => (/[^\0-\x7f]/.test(label) ? `xn--${encode(label)}` : label)),
  toUnicode: (text) =>
    mapLabels(text, (label) => (label.startsWith('xn--') ? decode(label.slice(4).toLowerCase()) : label)),
};
