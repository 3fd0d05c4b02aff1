// When the loop is entered, the class, its instances' shapes and the global do not exist. Each is bound where the cached
// code first meets it, and the code goes on.
// expect warm: traces.loaded >= 1
// expect warm: links.bound_lazily >= 3
// expect warm: tree_entries == 1
// expect warm: exits == 0
// expect warm: traces == 0
function define() {
  globalThis.Late = class {
    constructor(value) { this.value = value; }
    doubled() { return 2 * this.value; }
  };
  return arguments.length;
}
function run(count) {
  var sum = 0, steps = [Boolean, define];
  for (var i = 0; i < count; i++) {
    Reflect.apply(steps[+(i == 10)], null, []);
    if (i % 16 == 15) sum += new Late(i & 2).doubled();
  }
  return sum;
}
assertEqual(run(160000), 40000);
