'use strict';
const util = require('util');
const attempt = (action) => { try { console.log(action()); } catch (error) { console.log(error.name, error.code, error.message.slice(0, 250)); } };
const ring = {};
ring.self = ring;
for (const args of [[], ['%s'], ['%%', 1], ['%s %s', 1n, -0], ['%s', [1, [2]]], ['%s', new (class { toString() { return 'own'; } })()], ['%s', Object.create(null)], ['%s', new Date(0)], ['%d %i %f', '0x1', 1.5, '1.5e1'], ['%d %d', {}, Symbol()], ['%j %j', { a: 1 }, ring], ['%o', [function f() {}].length], ['%o', [1]], ['%O', { a: { b: { c: { d: 1 } } } }], ['%c%x', 'css', 'more'], [1, 'a', {}], ['\ud800%s', '\udc00']]) console.log(JSON.stringify(util.format(...args)));
console.log(util.formatWithOptions({ colors: true, numericSeparator: true }, '%d %s', 1e4, 1e4, 1e4));
const samples = [new Map(), new Set().values(), new Uint8Array(), new DataView(new ArrayBuffer()), new SharedArrayBuffer(), Object(1n), async () => {}, (function* () {})(), function* () {}, new Proxy([], {}), Promise.resolve(), /a/, new Date(), new Error(), Object.create(Error.prototype), (function () { return arguments; })(), null];
for (const sample of samples) console.log(Object.keys(util.types).filter((name) => util.types[name](sample)).sort().join());
function Base() {}
function Derived() {}
util.inherits(Derived, Base);
console.log(new Derived() instanceof Base, Derived.super_, require('util/types') === util.types);
attempt(() => util.inherits(Derived, {}));
attempt(() => util.promisify(1));
attempt(() => [util.getSystemErrorName(-2), util.getSystemErrorMessage(-2), util.getSystemErrorMap().get(-13), util.getSystemErrorName(-99999)]);
attempt(() => util.getSystemErrorName(2));
const force = { validateStream: false };
attempt(() => JSON.stringify([util.styleText(['bold', 'red'], 'x', force), util.styleText('red', `a${util.styleText('blue', 'b', force)}c`, force), util.styleText('bold', `a${util.styleText('dim', 'b', force)}c`, force), util.styleText('#f80', 'x', force), util.styleText('red', 'x')]));
attempt(() => util.styleText('red', 1));
console.log(util.stripVTControlCharacters('\x1b[1;31ma\x1b[0m\x1b]8;;http://x\x07b\x1b]8;;\x07\x1b[?25lc'), util.toUSVString('a\ud800'));
console.log(util.diff('abcd', 'axcde'), util.diff(['a', 'b'], ['b']), util.diff('', 'a'));
console.log({ ...util.parseEnv('# note\nA=1\r\nexport B = "two\\nlines" # why\nC=\'#\'\nD=x # y\nE=\nF=`a\nb`\nnonsense') });
console.log((function outer() { return util.getCallSites(1); })().map((site) => [site.functionName, site.lineNumber]));
console.log(util.debuglog('quiet').enabled);

const options = { force: { type: 'boolean', short: 'f' }, name: { type: 'string', short: 'n', default: 'x' }, tag: { type: 'string', multiple: true } };
for (const args of [['-f', '--name=a=b', '--tag', '1', '--tag=2'], ['-fnv'], ['-fn', 'v'], ['--other'], ['extra'], ['--name'], ['--name', '-f'], ['-n', '-f'], ['--force=1'], ['--no-force']]) attempt(() => util.parseArgs({ args, options }));
attempt(() => util.parseArgs({ args: ['-ab', '--c=1', '-fn', 'v', 'p', '--no-force', '--', '-z'], options, strict: false, allowNegative: true, tokens: true }));
attempt(() => util.parseArgs({ args: ['-x'], allowPositionals: true }));
for (const option of [{}, { type: 'string', short: 'ab' }, { type: 'boolean', default: 1 }]) attempt(() => util.parseArgs({ args: [], options: { option } }));

process.removeAllListeners('warning').on('warning', (warning) => console.log(warning.name, warning.code, warning.message));
const old = util.deprecate((x) => x + 1, 'old', 'DEP_X');
console.log(old(1), old(2), old.length);
(async () => {
  const half = util.promisify(function half(x, callback) { callback(x % 2 ? new Error('odd') : null, x / 2); });
  console.log(half.name, await half(4), await half(3).catch((error) => error.message), await util.promisify(setTimeout)(1, 'slept'));
  util.callbackify(async (x) => x)(1, console.log);
  util.callbackify(() => Promise.reject(0))((error) => console.log(error.code, error.reason));
})();
