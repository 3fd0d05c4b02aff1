let closings = 0;
function* naturals() {
  try {
    for (let value = 1; ; value++) yield value;
  } finally {
    closings++;
  }
}

assertEqual(naturals().filter((n) => n % 2).map((n, index) => n * index).drop(1).take(3).toArray(), [3, 10, 21]);
assertEqual([...naturals().flatMap((n) => naturals().take(n)).take(4)], [1, 1, 2, 1]);
assertEqual(closings, 5);
assertEqual([...naturals().take(5).chunks(2)], [[1, 2], [3, 4], [5]]);
assertEqual([...naturals().take(4).windows(3)], [[1, 2, 3], [2, 3, 4]]);
assertEqual([...naturals().take(2).windows(3, "allow-partial")], [[1, 2]]);
assertEqual([...Iterator.concat([1], new Set([2, 3]))], [1, 2, 3]);
assertEqual([...Iterator.zip([[1, 2], ["a"]], { mode: "longest", padding: [0, "-"] })], [[1, "a"], [2, "-"]]);
assertThrows(() => [...Iterator.zip([[1], [1, 2]], { mode: "strict" })], TypeError);

let tower = [1].values();
for (let height = 0; height < 100000; height++) tower = tower.drop(0);
assertThrows(() => tower.next(), RangeError);
