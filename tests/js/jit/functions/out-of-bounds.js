// Reading past either end of a string or a typed array, or writing there, stays in compiled code.
// flags: --jit=function --eager
// expect: units.optimized >= 1
// expect: deoptimizations < 100
const text = "aé€", pair = "a\u{1f600}";
const characters = (string, i) => [string.charAt(i), string.charCodeAt(i), string.codePointAt(i)];
function swap(array, i, value) {
  const old = array[i];
  array[i] = value;
  return old;
}
Object.prototype[4] = Object.prototype[-1] = "inherited";
const arrays = [new Uint8Array(2), new Uint32Array(2), new Float64Array(2)];
for (let round = 0; round < 400; round++) {
  for (let i = -1; i < 5; i++) {
    const isInside = i === 0 || i === 1;
    assertEqual(characters("aé", i), isInside ? [text[i], i ? 233 : 97, i ? 233 : 97] : ["", NaN, undefined]);
    for (const array of arrays) assertEqual(swap(array, i, (round + 1) & 255), isInside ? round & 255 : undefined);
  }
}
assertEqual(characters(text, 2), ["€", 0x20ac, 0x20ac]);
assertEqual(characters(pair, 1), ["\ud83d", 0xd83d, 0x1f600]);
assertEqual(characters(pair, 2), ["\ude00", 0xde00, 0xde00]);
assertEqual(characters(text, 0.5), ["a", 97, 97]);
assertEqual([swap(arrays[0], 0.5, 1), swap(arrays[0], -0, 7), arrays[0][0]], [undefined, 144, 7]);
assertEqual(Object.keys(arrays[0]), ["0", "1"]);
arrays[1].buffer.transfer();
assertEqual(swap(arrays[1], 0, 1), undefined);
