const Module = require('module');
const fs = require('fs');
const root = require('../fixtures/tree.js')({
  'a.js': "exports.early = 1; exports.b = require('./b.js'); exports.late = 2; exports.self = module;",
  'b.js': "module.exports = Object.keys(require('./a.js'));",
  'bom.js': '\ufeff// CRLF\r\nmodule.exports = [this === exports, arguments.length, __filename, __dirname];\r\nreturn;',
  'bom.json': '\ufeff{"a": [1]}',
  'bad.json': '{"a"',
  'throws.js': "globalThis.tries = (globalThis.tries ?? 0) + 1; throw new Error('failed');",
  'missing.js': "require('absent');",
  'counter.js': 'module.exports = globalThis.count = (globalThis.count ?? 0) + 1;',
  'words.test.txt': 'some words',
  'hooked.js': 'module.exports = PLACEHOLDER;',
  'read.js': 'module.exports = PLACEHOLDER;',
  'wrapped.js': 'module.exports = extra;',
  'maker/index.js': "module.exports = new Function('name', 'return import(name)');",
  'maker/near.mjs': 'export default "near";',
});
const failure = (action) => {
  try {
    action();
  } catch (error) {
    return error;
  }
};

console.log(Object.keys(module), module.id, module.loaded, require.main === module, module.constructor === Module);
const a = require(`${root}/a.js`);
console.log(a.b, a.self.loaded, a.self.parent === module, a.self.children.map((child) => child.id), a.self.paths[0]);
console.log(require(`${root}/bom`), require(`${root}/bom.json`));
const badJson = failure(() => require(`${root}/bad.json`));
console.log(badJson.name, badJson.message.startsWith(`${root}/bad.json: `));
for (let i = 0; i < 2; i++) console.log(failure(() => require(`${root}/throws`)).message, tries, `${root}/throws.js` in require.cache);
const missing = failure(() => require(`${root}/missing`));
console.log(missing.code, missing.message, missing.requireStack.length);
for (const id of ['', 5, 'node:absent']) console.log(failure(() => require(id)).code);

console.log(require(`${root}/counter`), require(`${root}/counter.js`));
delete require.cache[`${root}/counter.js`];
console.log(require(`${root}/counter`), failure(() => require(`${root}/later`)).code);
fs.writeFileSync(`${root}/later.js`, 'module.exports = "made later"');
console.log(require(`${root}/later`));

// As tools patch it.
require.extensions['.test.txt'] = (module, file) => (module.exports = fs.readFileSync(file, 'utf8'));
console.log(require(`${root}/words`));
const loadJs = Module._extensions['.js'];
Module._extensions['.js'] = (module, file) => {
  const compile = module._compile;
  module._compile = (text) => compile.call(module, text.replace('PLACEHOLDER', '"compiled"'), file);
  loadJs(module, file);
};
console.log(require(`${root}/hooked`));
Module._extensions['.js'] = loadJs;
const { readFileSync } = fs;
fs.readFileSync = (...args) => readFileSync(...args).replace('PLACEHOLDER', '"read"');
console.log(require(`${root}/read`));
fs.readFileSync = readFileSync;
const { _resolveFilename, _load } = Module;
Module._resolveFilename = (request, ...rest) => _resolveFilename(request === 'alias' ? `${root}/bom.json` : request, ...rest);
Module._load = (request, ...rest) => (request === 'os' ? 'a mock' : _load(request, ...rest));
console.log(require('alias'), require('os'));
const [opening] = Module.wrapper;
Module.wrapper = [`${opening}const extra = 7;`, Module.wrapper[1]];
console.log(require(`${root}/wrapped`));
Module.wrapper = [opening, Module.wrapper[1]];

const made = new Module('made');
console.log(made._compile('exports.x = __filename; return 3', '/no/such.js'), made.exports);
console.log(Module._nodeModulePaths('/a/node_modules/b'), ['fs', 'node:fs', 'test', 'x', 1].map(Module.isBuiltin));
console.log(failure(() => Module.createRequire('relative.js')).code, Module.createRequire(`file://${root}/`)('./bom.json'));
require(`${root}/maker`)('./near.mjs').then((near) => console.log(near.default));
