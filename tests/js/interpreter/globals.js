// flags: --script
var counter = 0;
const fixed = 1;
function readLate() { return late; }
assertThrows(readLate, ReferenceError, "Cannot access 'late' before initialization");
let late = 2;
assertEqual(readLate(), 2);
assertThrows(() => { fixed = 2; }, TypeError, "Assignment to constant variable");

for (var i = 0; i < 100; i++) counter++;
assertEqual(globalThis.counter, 100);
function bump() { counter++; }
bump(), bump();
Object.defineProperty(globalThis, "counter", { writable: false });
bump();
assertEqual(counter, 102);

globalThis.passing = 1;
function readPassing() { return passing; }
assertEqual([readPassing(), readPassing()], [1, 1]);
Object.defineProperty(globalThis, "passing", { get: () => "getter" });
assertEqual(readPassing(), "getter");
delete globalThis.passing;
assertThrows(readPassing, ReferenceError, "passing is not defined");
assertThrows(() => { "use strict"; passing = 1; }, ReferenceError, "passing is not defined");
assertThrows(() => (0, eval)("var late"), SyntaxError, "'late' has already been declared");
