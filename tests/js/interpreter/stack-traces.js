function inner() { return new Error("boom"); }
function outer() { return inner(); }
const frames = error => error.stack.split("\n").map(line => line.replace(/\(.*stack-traces.js/, "(FILE"));
assertEqual(frames(outer()).slice(0, 3), ["Error: boom", "    at inner (FILE:1:27)", "    at outer (FILE:2:27)"]);

class Custom extends Error {
  constructor() { super("custom"); this.name = "Custom"; }
}
function makeCustom() { return new Custom(); }
assertEqual(frames(makeCustom()).slice(0, 2), ["Custom: custom", "    at makeCustom (FILE:9:32)"]);

function hidden(target) { Error.captureStackTrace(target, hidden); return target; }
function visible() { return hidden({ name: "Plain", message: "object" }); }
assertEqual(frames(visible()).slice(0, 2), ["Plain: object", "    at visible (FILE:13:29)"]);
assertEqual(Object.keys(visible()), ["name", "message"]);
assertThrows(() => Error.captureStackTrace(Object.freeze({})), TypeError);

// A function is named after its class, or the property that it was assigned to.
const names = (error, count) => frames(error).slice(1, count + 1).map(line => line.replace(/^ +at | \(.*/g, ""));
function Shape() { this.made = new Error(); }
Shape.prototype.area = function () { return new Shape().made; };
Shape.unit = function named() { return new Shape().area(); };
class Square { static of() { return new Square().side(); } side() { return Shape.unit(); } }
for (let i = 0; i < 200; i++) {
  assertEqual(names(Square.of(), 5), ["new Shape", "Shape.area", "Shape.named", "Square.side", "Square.of"]);
}
new Promise(function executor() { globalThis.fromExecutor = new Error(); });
assertEqual(names(fromExecutor, 1), ["executor"]);

const rewritten = outer();
rewritten.stack = "mine";
assertEqual([rewritten.stack, Object.create(rewritten).stack], ["mine", "mine"]);

Error.stackTraceLimit = 1;
assertEqual(frames(outer()).length, 2);
Error.stackTraceLimit = undefined;
assertEqual(outer().stack, undefined);
Error.stackTraceLimit = 2;

Error.prepareStackTrace = (error, sites) => sites.map(site => [site.getFunctionName(), site.getLineNumber()]);
assertEqual(outer().stack, [["inner", 1], ["outer", 2]]);
