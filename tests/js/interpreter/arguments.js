// flags: --script
function aliased(a, b) { a = "a"; arguments[1] = "b"; arguments[2] = "c"; return [...arguments, a, b]; }
assertEqual(aliased(1, 2, 3), ["a", "b", "c", "a", "b"]);
assertEqual(aliased(1), ["a", "a", undefined]);

function deleted(a) { delete arguments[0]; arguments[0] = "new"; return [a, arguments[0]]; }
assertEqual(deleted(1), [1, "new"]);

function frozen(a) { Object.freeze(arguments); a = 2; return arguments[0]; }
assertEqual(frozen(1, 2), 1);

function keys(a, b) { arguments.extra = 1; return Object.keys(arguments); }
assertEqual(keys(1, 2, 3), ["0", "1", "2", "extra"]);

function beyond(a) { delete arguments[1]; arguments[4] = 5; return Object.entries(arguments).join(" "); }
assertEqual(beyond(1, 2, 3), "0,1 2,3 4,5");

function forward(a) { a = 10; return Math.max.apply(null, arguments); }
assertEqual(forward(1, 2, 3), 10);

function strict(a) { "use strict"; a = 2; return arguments; }
assertEqual(strict(1)[0], 1);
assertThrows(() => strict().callee, TypeError);
