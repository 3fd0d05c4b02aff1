// Long arrays keep room at both ends. Whatever is added and removed there, they hold what a rebuilt copy holds.
let seed = 11;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const fresh = (count) => Array.from({ length: count }, () => (below(2) ? below(100) : { id: below(100) }));

function exercise() {
  const array = fresh(60);
  let expected = array.slice();
  for (let step = 0; step < 600; step++) {
    const start = [0, 0, below(5), array.length][below(4)];
    const count = below(4);
    const items = fresh(below(40) ? below(4) : 50);
    if (below(3) === 0) {
      array.unshift(...items);
      expected = items.concat(expected);
    } else if (below(3) === 0) {
      assertEqual(array.shift(), expected[0]);
      expected = expected.slice(1);
    } else {
      array.splice(start, count, ...items);
      expected = expected.slice(0, start).concat(items, expected.slice(start + count));
    }
    if (array.length > 150) array.length = expected.length = 40;
    assert(array.length === expected.length && expected.every((value, index) => array[index] === value));
  }
}
exercise();

// An unrelated prototype with elements changes nothing; one of the array's own shows through its holes.
Object.create([1]);
exercise();
const holey = Object.setPrototypeOf([0, , 2], Object.assign([], { 1: "inherited" }));
assertEqual([holey.indexOf("inherited"), holey.shift(), Object.entries(holey).join()], [1, 0, "0,inherited,1,2"]);
