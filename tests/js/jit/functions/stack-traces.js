// A stack trace from compiled code, inlined or not, is the one that the interpreter gave at the first call. It is
// printed so that the modes are compared too.
// flags: --eager
// expect: units.optimized >= 1
function capture(wanted) { return wanted ? new Error("here").stack : ""; }
function fault(object) { return object.field; }
class Probe {
  constructor(wanted) { this.stack = capture(wanted); }
  static get always() { return capture(true); }
}
const bound = capture.bind(null);
function recurse(depth) { return depth === 0 ? capture(true) : recurse(depth - 1) + ""; }
function* generate() { yield capture(true); }
function caught(object) {
  try {
    return fault(object);
  } catch (error) {
    return error.stack;
  }
}

// With a false argument a route may stay away from the error, which compiled code then meets at an exit.
function compare(route, names) {
  let first;
  for (let i = 0; i <= 500; i++) {
    const stack = route(i % 500 === 0);
    first ??= stack;
    if (stack !== "" || i === 500) assertEqual(stack, first);
  }
  const frames = first.split("\n").slice(1, names.length + 1);
  names.forEach((name, index) => assert(frames[index].includes(name), first));
  console.log(first);
}
compare((wanted) => new Probe(wanted).stack, ["capture", "new Probe"]);
compare(() => Probe.always, ["capture", "always"]);
compare((wanted) => capture.call(null, wanted), ["capture"]);
compare((wanted) => Reflect.apply(bound, null, [wanted]), ["capture"]);
compare(() => [true].map(capture)[0], ["capture"]);
compare(() => recurse(2), ["capture", "recurse", "recurse", "recurse"]);
compare(() => generate().next().value, ["capture", "generate"]);
compare((wanted) => caught(wanted ? null : { field: "" }), ["fault", "caught"]);
