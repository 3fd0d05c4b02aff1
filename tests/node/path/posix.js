const path = require('path');
const { randomIntegers, report, reportMany } = require('../fixtures/outcomes');

process.cwd = () => '/home/é/work';
report(
  () => path.join('a', '', '../../b/', './c//'),
  () => path.join(),
  () => path.join('a', 1),
  () => path.resolve('a', '../ü', '日本/'),
  () => path.resolve(1, '/a', 'b'),
  () => path.resolve('a', null),
  () => path.resolve('x/'.repeat(2000), '../'.repeat(1999)),
  () => path.normalize(undefined),
  () => path.relative('/a/bb/c', '/a/b'),
  () => path.relative('a', 1),
  () => path.basename('/a/b.js', '.js'),
  () => path.basename('a', 1),
  () => path.parse('/a/.b.c.d/'),
  () => path.format({ root: '/', name: 'a', ext: 'js' }),
  () => path.format({ dir: 'd', root: '/', base: 'b', name: 'a' }),
  () => path.format(null),
  () => [path.sep, path.delimiter, path.posix === path, path.win32.posix === path, require('path/posix') === path],
  () => Object.keys(path),
);

const random = randomIntegers(1);
const pieces = ['/', '/', '/', '.', '..', 'a', 'bc', '.x', 'é', '語'];
const some = () => Array.from({ length: random(7) }, () => pieces[random(pieces.length)]).join('');
for (const name of ['normalize', 'dirname', 'basename', 'extname', 'isAbsolute']) {
  reportMany(name, 300, (i, one = some()) => [one, path[name](one)]);
}
// Node gives `/..` the extension `.` here, though extname does not.
reportMany('parse', 300, (i, one = some().replace(/^\/\.\.\/*$/, '')) => [one, path.parse(one)]);
for (const name of ['join', 'resolve', 'relative']) {
  reportMany(name, 300, (i, one = some(), other = some()) => [one, other, path[name](one, other)]);
}

const files = ['a.js', '.a.js', 'a/b.js', 'a/.b/c.js', 'a/b/c.ts', 'a', 'a/', '/a/b', 'a1', 'ab.test.js'];
for (const pattern of ['*', '*.js', '**', '**/*.js', 'a/**', 'a/**/*.{js,ts}', '.*', '?', 'a[0-9]', 'a[!0-9]*', '/a/*', '!(*.test).js', '+(a|b).*', 'a{1..3}', '*/']) {
  console.log(pattern, files.filter((file) => path.matchesGlob(file, pattern)).join(' '));
}
