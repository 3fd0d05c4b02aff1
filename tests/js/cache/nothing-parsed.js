// A warm run takes every kind of function, and its hot pattern, from the cache.
// expect: functions.loaded == 0
// expect: regexp.native == 1
// expect warm: functions.parsed == 0
// expect warm: regexp.native == 0
// expect warm: regexp.loaded == 1
// expect warm: cache.packs.saved == 0
const tag = (strings) => strings.raw.join("|");

class Counter {
  static made = 0;
  static { Counter.made = 10; }
  #count = Counter.made++;
  get count() { return this.#count; }
  *upTo(limit) { while (this.#count < limit) yield this.#count++; }
}
class Named extends Counter { name = tag`é${0}€`; }

function classify(code) {
  switch (code) {
    case 1: case 2: case 3: case 4: return "low";
    case 5: case 6: case 7: case 9: return "high";
    default:
      try { return code.missing.field; } catch { return (function () { return arguments[0]; })([1.5, { a: null }]); }
  }
}

assertEqual([...new Named().upTo(12), new Named().count, new Named().name], [10, 11, 11, "é|€"]);
assertEqual(JSON.stringify([2, 9, 8].map(classify)), '["low","high",[1.5,{"a":null}]]');
assertEqual("ab1 ".repeat(20000).match(/[a-z]+\d/g).length, 20000);
