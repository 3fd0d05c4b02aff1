const { win32 } = require('path');
const { show } = require('../fixtures/outcomes');

process.cwd = () => '/work';
const paths = ['', '.', 'a\\b/../c.txt', 'C:', 'C:a', 'C:\\', 'c:/a/b/', 'C:\\a\\..\\..\\b.x', '\\a', '\\\\host\\share', '//host/share/a/b', '\\\\?\\C:\\a', '..\\a'];
for (const path of paths) {
  const names = ['normalize', 'isAbsolute', 'dirname', 'basename', 'extname', 'parse', 'resolve', 'toNamespacedPath'];
  console.log(show([path, ...names.map((name) => win32[name](path))]));
  console.log(show([win32.join(path, 'x'), win32.join('/', path), win32.resolve('C:\\d', path), win32.relative('C:\\A\\z', path)]));
}
console.log(win32.format({ dir: 'C:\\a', base: 'b' }), win32.sep, win32.delimiter, require('path/win32') === win32);
