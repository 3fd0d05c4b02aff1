// Moving an array's elements gives what the generic algorithm gives, whatever its prototypes hold. A proxy takes that one.
let seed = 3;
const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
const edits = [
  (array) => array.shift(),
  (array) => array.unshift("u", "v"),
  (array) => array.splice(1, 2).length,
  (array) => array.splice(2, 1, "s", "t", "w").length,
];

for (let round = 0; round < 400; round++) {
  const index = random(70), kind = random(4), hole = random(3) === 0 ? index : random(120), edit = edits[random(edits.length)];
  const outcome = (wrap) => {
    const log = [], prototype = Object.create(Array.prototype);
    if (kind < 2) prototype[index] = "inherited";
    if (kind === 1) delete prototype[index];
    if (kind === 2) Object.defineProperty(prototype, index, { get: () => log.push("get"), set: (value) => log.push(value) });
    if (kind === 3) Object.defineProperty(prototype, index, { value: "fixed" });
    const array = Array.from({ length: 64 }, (_, i) => i);
    delete array[hole];
    Object.setPrototypeOf(array, prototype);
    try {
      log.push(edit(wrap(array)));
    } catch (error) {
      log.push(error.name);
    }
    return [log, array.length, Object.entries(array)];
  };
  assertEqual(outcome((array) => array), outcome((array) => new Proxy(array, {})), `round ${round}`);
}
