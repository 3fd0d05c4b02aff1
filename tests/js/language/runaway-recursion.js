// However a call comes about, running out of stack is a RangeError that the program can catch.
const ways = {
  call() { ways.call(); },
  construct() { new (function Again() { new Again(); })(); },
  field() { new (class Again { next = new Again(); })(); },
  getter() { ({ get again() { return this.again; } }).again; },
  conversion() { `${{ toString() { return `${this}`; } }}`; },
  apply() { ways.apply.apply(null, []); },
  spread() { ways.spread(...[]); },
  callback() { [0].forEach(ways.callback); },
  eval() { const source = "eval(source)"; eval(source); },
  delegation() { (function* again() { yield* again(); })().next(); },
  iteration() { const again = { [Symbol.iterator]: () => [...again] }; [...again]; },
  instanceof() { const again = { [Symbol.hasInstance]: () => 0 instanceof again }; 0 instanceof again; },
  proxy() { const again = {}; Object.setPrototypeOf(again, new Proxy(again, {})); again.missing; },
  builtInsAlone() { const { apply } = Function.prototype, list = [apply]; list.push(list); apply.apply(apply, list); },
  errorText() { const error = new Error(); error.message = error; String(error); },
};
for (const way of Object.values(ways)) assertThrows(way, RangeError, "Maximum call stack size exceeded");

// A function that could not be compiled for want of stack is compiled at a later call.
function compiledLate() { return [[[[[[[[ways]]]]]]]].length; }
function dive() { try { return dive(); } catch { return compiledLate(); } }
assertEqual(dive(), 1);
