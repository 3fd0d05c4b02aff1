// Reads, stores and calls over few shapes and over many notice what then happens to a prototype.
// flags: --jit=function --eager
// expect: units.optimized >= 3
function exercise(count, read, store, call) {
  const root = { inherited: 1, method() { return this.own; } };
  const middle = Object.create(root);
  const fresh = (n) => Object.assign(Object.create(middle), { ["pad" + n]: 0, own: n });
  const objects = Array.from({ length: count }, (_, n) => fresh(n));
  for (let i = 0; i < 720; i++) {
    const n = i % count, object = objects[n], blank = fresh(n);
    store(blank, i);
    assertEqual(read(object), n + 1);
    assertEqual(call(object), n);
    assertEqual([blank.own, blank.added], [i, i]);
  }
  const each = (action, expected) => assertEqual(objects.map(action), objects.map((_, n) => expected(n)), count);

  root.inherited = 2;
  each(read, (n) => n + 2);
  Object.defineProperty(middle, "inherited", { get() { return this.own; }, configurable: true });
  each(read, (n) => 2 * n);
  delete middle.inherited;
  each(read, (n) => n + 2);

  middle.method = function () { return ~this.own; };
  each(call, (n) => ~n);
  delete middle.method;
  Object.setPrototypeOf(middle, { inherited: 10, method: () => "other" });
  each(call, () => "other");
  each(read, (n) => n + 10);

  const stored = (_, n) => {
    const blank = fresh(n);
    store(blank, 5);
    return [Object.hasOwn(blank, "added"), blank.own];
  };
  each(stored, () => [true, 5]);
  Object.defineProperty(middle, "added", { set(value) { this.own = -value; }, configurable: true });
  each(stored, () => [false, -5]);
  Object.defineProperty(middle, "added", { value: 0, writable: false });
  each(stored, () => [false, 5]);
}
// Each gets sites of its own.
exercise(3, (o) => o.own + o.inherited, (o, value) => { o.own = value; o.added = value; }, (o) => o.method());
exercise(24, (o) => o.own + o.inherited, (o, value) => { o.own = value; o.added = value; }, (o) => o.method());
