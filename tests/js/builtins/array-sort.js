let seed = 11;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

function comparisons(keys) {
  let count = 0;
  const sorted = keys.map((key, index) => ({ key, index })).sort((a, b) => (count++, a.key - b.key));
  assertEqual(new Set(sorted).size, keys.length);
  for (let i = 1; i < sorted.length; i++) {
    const [a, b] = [sorted[i - 1], sorted[i]];
    assert(a.key < b.key || (a.key === b.key && a.index < b.index), "sorted and stable");
  }
  return count;
}

const make = (length, key) => Array.from({ length }, (_, index) => key(index));
for (const length of [0, 1, 2, 3, 31, 32, 33, 65, 257]) {
  for (const spread of [2, 1000]) comparisons(make(length, () => below(spread)));
}

// What order there is, is used. Without any, the count stays near log2(1000!), which is 8,530.
assertEqual(comparisons(make(1000, (index) => index)), 999);
assertEqual(comparisons(make(1000, (index) => -index)), 999);
assert(comparisons(make(1000, (index) => (index + 500) % 1000)) < 1100);
assert(comparisons(make(1000, () => below(1e6))) < 8800);

// The default order is that of the strings.
const byText = (a, b) => (String(a) < String(b) ? -1 : String(a) > String(b) ? 1 : 0);
const integers = [0, 1, 10, 100, 9, -1, -10, -9, 2147483647, -2147483648, ...make(100, () => below(3000) - 1000)];
for (const list of [integers, [...integers, 0.5, "10", null], integers.map((n) => n + "é€".slice(0, n & 3))]) {
  assertEqual(list.toSorted(), list.toSorted(byText));
}
for (const letters of ["ab", "a\0\xff", "a\0\uffff€"]) {
  const word = () => make(below(5), () => letters[below(letters.length)]).join("");
  const words = make(300, () => "shared".repeat(below(4)) + word());
  assertEqual(words.toSorted(), words.toSorted(byText));
  const boxes = words.map((text) => [text]);
  const stable = boxes.toSorted(byText);
  assert(boxes.sort().every((box, index) => box === stable[index]));
}
assertEqual([, undefined, 2, , 1].sort(), [1, 2, undefined, , ,]);

// A comparator that is inconsistent, throws or empties the array loses nothing.
const numbers = make(300, (index) => index);
assertEqual(numbers.toSorted(() => below(3) - 1).sort((a, b) => a - b), numbers);
const untouched = numbers.toReversed();
let calls = 0;
assertThrows(() => untouched.sort((a, b) => (++calls === 40 ? null.x : a - b)), TypeError);
assertEqual([calls, untouched], [40, numbers.toReversed()]);
assertEqual(untouched.sort((a, b) => ((untouched.length = 0), a - b)), numbers);

// Typed arrays sort by number, both below and above the length at which they turn to a radix sort.
const special = [NaN, -0, 0, Infinity, -Infinity, -NaN];
const rank = (a, b) => (a !== a) - (b !== b) || a - b || Object.is(b, -0) - Object.is(a, -0);
for (const Type of [Int8Array, Uint8Array, Int16Array, Uint32Array, Int32Array, Float32Array, Float64Array]) {
  for (const length of [4, 200]) {
    const typed = Type.from([...special, ...make(length, () => (below(2e6) - 1e6) / 7)]);
    assertEqual([...typed.toSorted()], [...typed].sort(rank), Type.name);
  }
}
assertEqual([...BigInt64Array.of(1n, -(2n ** 63n), -1n).sort()], [-(2n ** 63n), -1n, 1n]);
