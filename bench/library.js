// Times what tools ask of Node's library most often, in microseconds a call: `ENGINE bench/library.js [FILTER]`.
// Each figure is the best of five batches, which other work on the machine disturbs least.
'use strict';

const { spawnSync } = require('child_process');
const { createHash } = require('crypto');
const fs = require('fs');
const os = require('os');
const path = require('path');
const zlib = require('zlib');

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'bench-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

// Text that compresses about as well as source code does.
function textOf(length, rarity) {
  let state = 1;
  const random = (bound) => ((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) >>> 8) % bound;
  const words = Array.from({ length: 2000 }, () => random(2 ** 24).toString(36).repeat(1 + random(2)));
  let text = '';
  while (text.length < length) text += random(200) === 0 ? rarity : `${words[random(1 + random(2000))]}${' (;\n'[random(4)]}`;
  return Buffer.from(text.slice(0, length)).toString();
}

function folderOf(count) {
  const made = fs.mkdtempSync(path.join(folder, 'list-'));
  for (let i = 0; i < count; i++) fs.writeFileSync(path.join(made, `${i * 7919}-file.js`), '');
  return made;
}

const cases = { ...require('./library-in-memory.js') };
for (const [label, size] of [['100 B', 100], ['1 MB', 1e6]]) {
  const [ascii, mixed] = [textOf(size, ' '), `€${textOf(size, '€')}`];
  const [bytes, mixedBytes] = [Buffer.from(ascii), Buffer.from(mixed)];
  const [base64, hex, gzipped] = [bytes.toString('base64'), bytes.toString('hex'), zlib.gzipSync(bytes)];
  const [file, mixedFile, output] = ['ascii', 'mixed', 'output'].map((name) => path.join(folder, `${name} ${label}`));
  fs.writeFileSync(file, ascii);
  fs.writeFileSync(mixedFile, mixed);
  Object.assign(cases, {
    [`readFileSync, bytes, ${label}`]: () => fs.readFileSync(file),
    [`readFileSync, ASCII, ${label}`]: () => fs.readFileSync(file, 'utf8'),
    [`readFileSync, UTF-8, ${label}`]: () => fs.readFileSync(mixedFile, 'utf8'),
    [`writeFileSync, ${label}`]: () => fs.writeFileSync(output, ascii),
    [`Buffer.from, ASCII, ${label}`]: () => Buffer.from(ascii),
    [`Buffer.from, UTF-8, ${label}`]: () => Buffer.from(mixed),
    [`Buffer.from, base64, ${label}`]: () => Buffer.from(base64, 'base64'),
    [`Buffer.from, hex, ${label}`]: () => Buffer.from(hex, 'hex'),
    [`toString, ASCII, ${label}`]: () => bytes.toString(),
    [`toString, UTF-8, ${label}`]: () => mixedBytes.toString(),
    [`toString, base64, ${label}`]: () => bytes.toString('base64'),
    [`toString, hex, ${label}`]: () => bytes.toString('hex'),
    [`gzipSync, ${label}`]: () => zlib.gzipSync(bytes),
    [`gunzipSync, ${label}`]: () => zlib.gunzipSync(gzipped),
    [`SHA-256, ${label}`]: () => createHash('sha256').update(ascii).digest('hex'),
  });
}

const [few, many, missing] = [folderOf(10), folderOf(1000), path.join(folder, 'missing')];
Object.assign(cases, {
  statSync: () => fs.statSync(few).isDirectory(),
  'statSync, missing': () => fs.statSync(missing, { throwIfNoEntry: false }),
  'statSync, throwing'() {
    try {
      return fs.statSync(missing);
    } catch (error) {
      return error.code;
    }
  },
  realpathSync: () => fs.realpathSync(few),
  'readdirSync, 10': () => fs.readdirSync(few),
  'readdirSync, 1000': () => fs.readdirSync(many),
  'readdirSync, 1000 with types': () => fs.readdirSync(many, { withFileTypes: true }),
  'path.join': () => path.join(folder, 'node_modules', '../src/index.js'),
  'path.resolve': () => path.resolve('src', './compiler/checker.ts'),
  'path.relative': () => path.relative(few, missing),
  'path.dirname': () => path.dirname(missing),
  'path.extname': () => path.extname('/src/compiler/checker.ts'),
  spawnSync: () => spawnSync('true'),
  'await promises.stat': () => fs.promises.stat(few),
  'await promises.readFile': () => fs.promises.readFile(__filename, 'utf8'),
});

async function timeBatch(name, count) {
  const action = cases[name];
  const start = process.hrtime.bigint();
  if (name.startsWith('await')) for (let i = 0; i < count; i++) globalThis.kept = await action();
  else repeat(action, count);
  return Number(process.hrtime.bigint() - start) / 1e3;
}

function repeat(action, count) {
  for (let i = 0; i < count; i++) globalThis.kept = action();
}

(async () => {
  for (const name of Object.keys(cases).filter((key) => new RegExp(process.argv[2]).test(key))) {
    let count = 1;
    while ((await timeBatch(name, count)) < 10_000) count *= 2;
    let best = Infinity;
    for (let batch = 0; batch < 5; batch++) best = Math.min(best, await timeBatch(name, count));
    console.log(`${name}\t${+(best / count).toPrecision(3)}`);
  }
})();
