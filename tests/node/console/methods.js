'use strict';
const { Writable } = require('stream');
console.log('direct %s', 'write', 1, '\ud800');
console.group('group');
console.log({ long: 'x'.repeat(70), more: 1 });
console.count(), console.count(), console.countReset(), console.count('a');
console.groupEnd();
console.dir({ a: { b: {} } }, { depth: 0 });
console.table([{ a: 1, b: '漢' }, { a: [1, 2, 3, 4], c: { x: 1, y: 2, z: 3 } }, 5]);
console.table({ r: { a: 1, b: 2 } }, ['b', 'z']);
console.table(new Map([['k', 1]])), console.table(new Set([1])), console.table('plain'), console.table([]);
const { write } = process.stdout;
process.stdout.write = (text) => write.call(process.stdout, `<${text}>`);
console.info('watched');
process.stdout.write = write;

const to = (name) => new Writable({ write: (chunk, encoding, done) => done(void console.log(name, JSON.stringify(`${chunk}`.replace(/\d[\d.]*ms|\n +at [^]*/g, '…')))) });
const own = new console.Console({ stdout: to('out'), stderr: to('err'), colorMode: true, groupIndentation: 1 });
const { log } = own;
own.group(), log('a\nb', 1), own.warn('w'), own.assert(false, 'is %s', 'so'), own.assert(false, 1), own.assert(true), own.trace('t');
own.time('t'), own.timeLog('t', 'so far'), own.timeEnd('t');
class Loud extends console.Console { log(text) { super.log(text.toUpperCase()); } }
new Loud(to('loud')).count('n');
console.log(own instanceof console.Console, console instanceof console.Console, require('console') === console);
try { new console.Console({}); } catch (error) { console.log(error.code, error.message); }
