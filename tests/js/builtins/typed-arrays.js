// Every view follows its buffer, whether it is the first or one of many that come and go.
const buffer = new ArrayBuffer(8, { maxByteLength: 32 });
const tracking = new Uint16Array(buffer);
const kept = [];
for (let i = 0; i < 3000; i++) {
  const view = new Uint8Array(buffer, 4, 4);
  if (i % 1000 === 0) kept.push(view);
}
const lengths = () => [tracking.length, ...kept.map((view) => view.length)];
tracking.fill(0xffff);
buffer.resize(5);
assertEqual(lengths(), [2, 0, 0, 0]);
assertEqual(kept[0][0], undefined);
assertThrows(() => kept[0].fill(1), TypeError, "out of the bounds");
buffer.resize(32);
assertEqual(lengths(), [16, 4, 4, 4]);
assertEqual([...kept[2]], [255, 0, 0, 0]);

const heir = buffer.transfer(6);
assertEqual(lengths(), [0, 0, 0, 0]);
assertThrows(() => tracking.at(0), TypeError, "detached");
heir.resize(7);
assertEqual([...new Uint8Array(heir)], [255, 255, 255, 255, 255, 0, 0]);

// Conversions.
assertEqual([...Uint8ClampedArray.of(0.5, 1.5, -3, 300, NaN)], [0, 2, 0, 255, 0]);
assertEqual([...new Uint8ClampedArray(Int8Array.of(-1, 5))], [0, 5]);
assertEqual([...Float16Array.of(2049, 2049.0000001, 65520, 2 ** -25)], [2048, 2050, Infinity, 0]);
assertEqual(new Float64Array(BigUint64Array.of(2n ** 64n - 1n).buffer)[0], NaN);
assertThrows(() => new BigInt64Array(new Int32Array(1)), TypeError);

const bytes = Uint8Array.of(1, 2, 3, 4, 0, 0, 0, 0);
new Uint16Array(bytes.buffer).set(bytes.subarray(0, 4));
assertEqual([...bytes], [1, 0, 2, 0, 3, 0, 4, 0]);

// Searching compares numbers, not what they would be stored as.
assertEqual([bytes.indexOf(258), bytes.indexOf(2.5), bytes.indexOf(2), bytes.lastIndexOf(-0)], [-1, -1, 2, 7]);
assertEqual([Float32Array.of(0.1, -0).indexOf(0.1), Float32Array.of(0.1, -0).indexOf(0)], [-1, 1]);
assertEqual(new Int32Array(5000).fill(-7, 1, 4999).lastIndexOf(-7), 4998);

// A numeric key never becomes a property.
for (const key of ["-0", "1.5", "-1", "NaN", "4294967295", "01"]) bytes[key] = 1;
assertEqual(Object.keys(bytes).slice(8), ["01"]);

const data = new DataView(bytes.buffer, 1);
data.setUint32(0, 0x01020304);
assertEqual([data.getUint16(1), data.getUint16(1, true), bytes[1]], [0x0203, 0x0302, 1]);
assertThrows(() => data.getFloat64(0), RangeError);

const greeting = Uint8Array.of(104, 105, 255, 254);
assertEqual([greeting.toBase64(), greeting.toHex()], ["aGn//g==", "6869fffe"]);
assertEqual([...Uint8Array.fromBase64("aG n_\n_g", { alphabet: "base64url" })], [...greeting]);
assertThrows(() => Uint8Array.fromBase64("aGn//g", { lastChunkHandling: "strict" }), SyntaxError);
assertEqual(Object.values(new Uint8Array(4).setFromBase64("aGn/aGn/")), [4, 3]);

assertThrows(() => new ArrayBuffer(2 ** 50), RangeError, "allocation failed");
assertThrows(() => new Float64Array(2 ** 50), RangeError, "Invalid typed array length");

// As a list of arguments, a typed array is as long as its `length` property says.
const claimsMore = Object.defineProperty(Uint8Array.of(72, 105), "length", { value: 3 });
assertEqual(Array.of.apply(null, claimsMore), [72, 105, undefined]);
