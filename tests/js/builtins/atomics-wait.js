const cells = new Int32Array(new SharedArrayBuffer(8));
assertEqual([Atomics.add(cells, 0, 5), Atomics.compareExchange(cells, 0, 2 ** 32 + 5, 0), cells[0]], [0, 5, 0]);
assertEqual([Atomics.wait(cells, 0, 1), Atomics.wait(cells, 0, 0, 1)], ["not-equal", "timed-out"]);

// Waiters wake in their order, and one with a timeout keeps the program running.
for (const [name, index, timeout] of [["first", 0], ["second", 0], ["other", 1, 5]]) {
  Atomics.waitAsync(cells, index, 0, timeout).value.then((outcome) => console.log(name, outcome));
}
assertEqual(Atomics.notify(cells, 0, 1), 1);
