// Each kind of module, loaded by the other.
const root = require('../fixtures/tree.js')({
  'assigned.cjs': `exports.a = exports.b = 1; module.exports.c = 2; exports['d e'] = 3; other = { exports: {} }; other.exports.no = 1;
    // exports.comment = 1
    const text = "exports.string = 1" + \`\${{ a: /exports.pattern = '/ }.a} exports.template = 1\`; if (text) /'/.test(text); exports.last = 4 / 2 / 1;
    Object.defineProperty(exports, '__esModule', { value: true });
    Object.defineProperty(exports, 'safe', { enumerable: true, get: function () { return other.exports; } });
    Object.defineProperty(exports, 'unsafe', { enumerable: true, get() { throw new Error(); } }); exports.default = 'own';`,
  'literal.cjs': 'const a = 1, z = 2; module.exports = { a, b: z, "c": z, ...require("./small.cjs"), d: z + 1, e: z };',
  'small.cjs': 'exports.small = true;',
  'forward.cjs': "module.exports = require('./small.cjs');",
  'star.cjs': "var tslib = { __exportStar: (from, to) => Object.assign(to, from) };\ntslib.__exportStar(require('./small.cjs'), exports);",
  'babel.cjs': `var _small = require('./small.cjs');
    Object.keys(_small).forEach(function (key) { if (key === 'default' || key === '__esModule') return; exports[key] = _small[key]; });`,
  'named.mjs': "import { absent } from './small.cjs';",
  'order.mjs': "import './first.mjs'; import './second.js'; import './third.js';",
  'first.mjs': "console.log('first')",
  'second.js': "console.log('second')",
  'third.js': "console.log('third', import.meta.main, Object.keys(import.meta), import.meta.url)",
  'live.mjs': 'export let n = 0; export default function step() { n++; }',
  'plain.js': 'export const detected = true;',
  'shadow.js': 'const require = 1; console.log(typeof module);',
  'whole.mjs': 'const value = [1]; export { value as "module.exports" };',
  'waits.mjs': "import './await.mjs';",
  'await.mjs': 'await 1;',
  'cycle.mjs': "import './cycle.cjs';",
  'cycle.cjs': "require('./cycle.mjs');",
  'throws.mjs': "throw new RangeError('from a module');",
  'typed/package.json': { type: 'module' },
  'typed/a.js': 'export default typeof require;',
  'untyped/package.json': { type: 'commonjs' },
  'untyped/a.js': 'export default 1;',
  'data.json': { a: 1 },
  'style.css': '',
  'builtin.mjs': "export { EOL } from 'node:os'; export * from 'querystring'; export { default as os } from 'os';",
});
const report = (error) => console.log(error.name, error.code);
const load = (name, options) => import(`${root}/${name}`, options);

for (const name of ['plain.js', 'shadow.js', 'whole.mjs', 'waits.mjs', 'cycle.mjs', 'throws.mjs', 'typed/a.js', 'untyped/a.js']) {
  try {
    console.log(name, { ...require(`${root}/${name}`) });
  } catch (error) {
    report(error);
  }
}
const live = require(`${root}/live.mjs`);
live.default();
console.log(Object.keys(live), live.n, live === require(`${root}/live.mjs`));

(async () => {
  console.log((await load('live.mjs')).n, (await load('live.mjs?again')).n);
  for (const name of ['assigned', 'literal', 'forward', 'star', 'babel']) {
    const namespace = await load(`${name}.cjs`);
    console.log(name, Object.keys(namespace).join(), namespace.default === require(`${root}/${name}.cjs`), namespace.small);
  }
  await load('order.mjs');
  for (const name of ['named.mjs', 'data.json', 'style.css']) await load(name).catch(report);
  await load('live.mjs', { with: { type: 'json' } }).catch(report);
  const data = await load('data.json', { with: { type: 'json' } });
  console.log(Object.keys(data), data.default === require(`${root}/data.json`));
  console.log((await import('data:text/javascript,export%20default%205')).default, (await import(`data:text/javascript;base64,${btoa('export let é = 6'.replace('é', 'e'))}`)).e);
  const builtin = await load('builtin.mjs');
  console.log(builtin.os === require('os'), builtin.parse === require('querystring').parse);
  require('querystring').parse = 'replaced';
  require('module').syncBuiltinESMExports();
  console.log(builtin.parse);
})();
