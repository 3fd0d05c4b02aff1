// Identities that tie the operators to each other, on numbers around the edges of limbs.
const magnitudes = [0n, 1n, 7n, 2n ** 63n, 2n ** 64n - 1n, 2n ** 64n, 2n ** 128n - 1n, 2n ** 128n, 3n ** 200n];
const numbers = magnitudes.flatMap((n) => [n, -n]);
const abs = (n) => (n < 0n ? -n : n);

for (const a of numbers) {
  assertEqual(BigInt(a.toString()), a);
  assertEqual(BigInt("0x" + abs(a).toString(16)), abs(a));
  assertEqual(~a, -a - 1n);
  for (const b of numbers) {
    assertEqual(a + b - b, a);
    assertEqual((a & b) + (a | b), a + b);
    assertEqual((a | b) - (a & b), a ^ b);
    assertEqual((a + b) * (a + b), a * a + 2n * a * b + b * b);
    assertEqual(a < b, a - b < 0n);
    if (b === 0n) continue;
    assertEqual((a / b) * b + (a % b), a);
    assert(abs(a % b) < abs(b) && (a % b) * a >= 0n);
  }
  for (const bits of [0n, 1n, 63n, 64n, 65n, 128n, 400n]) {
    const unit = 2n ** bits;
    const low = ((a % unit) + unit) % unit;
    assertEqual(a << bits, a * unit);
    assertEqual(a >> bits, (a - low) / unit);
    assertEqual(a << -bits, a >> bits);
    assertEqual(BigInt.asUintN(Number(bits), a), low);
    assertEqual(BigInt.asIntN(Number(bits), a), low * 2n >= unit ? low - unit : low);
  }
}

assertEqual(String(2n ** 100n), "1267650600228229401496703205376");
assertEqual([BigInt(" \n0b101 "), BigInt(""), BigInt("-000"), BigInt(-1e21)], [5n, 0n, 0n, -(10n ** 21n)]);
for (const text of ["-", "0x", "-0x1", "1n", "1.0", "1_0", "0b2"]) assertThrows(() => BigInt(text), SyntaxError);

// A tie rounds to even, unless any lower bit is set.
const tie = (2n ** 53n + 1n) << 200n;
assertEqual(Number(tie), 2 ** 253);
assertEqual(Number(tie + 1n), 2 ** 253 + 2 ** 201);
assertEqual(Number(-(2n ** 1024n)), -Infinity);
assert(2n ** 53n + 1n > 2 ** 53 && 1n < 1.5 && 2n ** 1024n < Infinity);

const huge = 2n ** 40n;
for (const action of [() => 1n << huge, () => 3n ** huge, () => BigInt.asUintN(2 ** 40, -1n)]) {
  assertThrows(action, RangeError, "Maximum BigInt size");
}
assertEqual([0n << huge, (-1n) ** 3n, -5n >> huge, BigInt.asIntN(2 ** 40, -5n)], [0n, -1n, -1n, -5n]);
assertThrows(() => 1n / 0n, RangeError);
