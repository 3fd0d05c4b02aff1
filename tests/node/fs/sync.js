const fs = require('fs');
const { report, reportCodes } = require('../fixtures/outcomes');

process.chdir(process.env.TMPDIR);
process.umask(0o022);
const mode = (path) => (fs.lstatSync(path).mode & 0o777).toString(8);
const tree = (path) => fs.readdirSync(path, { recursive: true }).sort();

report(
  () => [fs.mkdirSync('d/é f', { recursive: true }), fs.mkdirSync('d', { recursive: true }), fs.mkdirSync('m', '700'), mode('m')],
  () => (fs.writeFileSync('f', '\ufeffé\r\n'), fs.appendFileSync('f', 'ff', 'hex'), [fs.readFileSync('f'), fs.readFileSync('f', 'utf8')]),
  () => (fs.writeFileSync('f', Uint16Array.of(0x6261, 0x6463)), fs.readFileSync(Buffer.from('f'), { encoding: 'base64' })),
  () => (fs.writeFileSync('empty', '', { mode: 0o600, flush: true }), [fs.readFileSync('empty'), fs.readFileSync('empty', 'utf8'), mode('empty')]),
  () => (fs.writeFileSync('big', `${'a'.repeat(300000)}€`), [fs.readFileSync('big', 'utf8').slice(-2), fs.statSync('big').size]),
  () => (fs.writeFileSync('big', 'longer'), fs.writeFileSync('big', 'é'), [fs.readFileSync('big'), fs.writeFileSync('big', ''), fs.readFileSync('big')]),
  () => fs.readFileSync('/proc/self/status', 'utf8').startsWith('Name:'),
  () => fs.writeFileSync('f', '', { flag: 'wx' }),
  () => fs.writeFileSync('/dev/full', 'a'),
  () => fs.writeFileSync('f', 1),
  () => fs.readFileSync('no'),
  () => fs.readFileSync('d'),
  () => fs.readFileSync('a\0'),
  () => fs.readFileSync({}),
  () => fs.readFileSync('f', 'utf7'),
  () => fs.readFileSync('f', { flag: 'q' }),
  () => [fs.existsSync('f'), fs.existsSync('no'), fs.existsSync(), fs.existsSync('f\0'), fs.accessSync('f', fs.constants.R_OK)],
  () => fs.accessSync('f', fs.constants.X_OK),
  () => fs.mkdirSync('d'),
  () => fs.mkdirSync('f', { recursive: true }),
  () => fs.mkdirSync('f/a/b', { recursive: true }),
  () => /^t-\w{6}$/.test(((path) => (fs.rmdirSync(path), path))(fs.mkdtempSync('t-'))),
  () => fs.mkdtempSync('no/t'),
  () => (fs.symlinkSync('d/é f', 'link'), [fs.readlinkSync('link'), fs.realpathSync('link'), fs.realpathSync.native('link/..'), fs.readlinkSync('link', 'buffer')]),
  () => fs.symlinkSync('a', 'f'),
  () => fs.readlinkSync('f'),
  () => fs.realpathSync('no/x'),
  () => fs.realpathSync.native('no/x'),
  () => ['f', 'd', 'link', '/dev/null'].map((path) => ['isFile', 'isDirectory', 'isSymbolicLink', 'isCharacterDevice'].find((test) => fs.lstatSync(path)[test]())),
  () => [Object.keys(fs.statSync('f')), fs.statSync('f') instanceof fs.Stats, fs.statSync('f', { bigint: true }).size],
  () => [fs.statSync('no', { throwIfNoEntry: false }), fs.statSync('f/x', { throwIfNoEntry: false })],
  () => fs.lstatSync('no'),
  () => (fs.utimesSync('f', 1.5, new Date(1700000000250)), [fs.statSync('f').atimeMs, fs.statSync('f').mtime, fs.statSync('f', { bigint: true }).mtimeNs]),
  () => fs.utimesSync('no', 1, 1),
  () => (fs.chmodSync('f', 0o640), fs.chownSync('f', -1, -1), mode('f')),
  () => fs.chmodSync('f', 'z'),
  () => Object.keys(fs.statfsSync('.')),
  () => (fs.copyFileSync('f', 'd/g'), fs.linkSync('d/g', 'd/h'), fs.renameSync('d/h', 'd/é f/i'), [mode('d/g'), fs.statSync('d/g').nlink]),
  () => fs.copyFileSync('f', 'd/g', fs.constants.COPYFILE_EXCL),
  () => fs.renameSync('no', 'x'),
  () => [fs.readdirSync('.'), tree('.'), fs.readdirSync('d', 'buffer')],
  () => fs.readdirSync('d', { withFileTypes: true, recursive: true }).map((entry) => [entry.parentPath, entry.name, entry.isDirectory()]).sort(),
  () => fs.readdirSync('f'),
  () => ((dir) => [dir.path, dir.readSync().name, dir.readSync(), dir.closeSync()])(fs.opendirSync('link')),
  () => [fs.globSync('**/[gi]').sort(), fs.globSync(['*/', 'f', 'no']).sort(), fs.globSync('**', { cwd: 'd', exclude: ['*f'] }).sort()],
  () => (fs.symlinkSync('g', 'd/l'), fs.cpSync('d', 'x/y', { recursive: true, filter: (path) => !path.endsWith('i') }), [tree('x'), fs.readlinkSync('x/y/l')]),
  () => fs.cpSync('f', 'big', { force: false, errorOnExist: true }),
  () => fs.rmSync('x'),
  () => fs.rmSync('no'),
  () => fs.rmdirSync('x'),
  () => fs.unlinkSync('no'),
  () => (fs.symlinkSync('../m', 'x/out'), fs.writeFileSync(Buffer.from('x/\xff', 'latin1'), ''), fs.writeFileSync('m/kept', '')),
  () => (fs.rmSync('x', { recursive: true }), fs.rmSync('x', { force: true }), fs.rmSync('link'), tree('.')),
);
reportCodes(
  () => fs.statSync('a/'.repeat(3000)),
  () => fs.opendirSync('no'),
  () => fs.cpSync('d', 'z'),
  () => fs.cpSync('d', 'd/z', { recursive: true }),
  () => fs.cpSync('f', 'f'),
  () => fs.cpSync('f', 'd'),
  () => fs.cpSync('d', 'f', { recursive: true }),
);

const fd = fs.openSync('n', 'w+');
const room = Buffer.alloc(4);
report(
  () => [fs.writeSync(fd, 'aé'), fs.writeSync(fd, Buffer.from('wxyz'), 1, 2), fs.writeSync(fd, '41', 0, 'hex'), fs.writevSync(fd, [room, Buffer.of(9)])],
  () => [fs.readSync(fd, room, 1, 2, 0), fs.readSync(fd, room, { offset: 3, position: 4n }), fs.readSync(fd, room), room],
  () => ((views) => [fs.readvSync(fd, views, 7), views])([Buffer.alloc(2, 1), new Uint8Array(3)]),
  () => (fs.ftruncateSync(fd, 4), fs.fsyncSync(fd), fs.truncateSync('n', 3), [fs.fstatSync(fd).size, fs.readFileSync(fd)]),
  () => fs.readSync(fd, room, 0, 5),
  () => fs.readSync(fd, room, 0, 1, -2),
  () => fs.readSync(fd, 'text'),
  () => fs.writeSync(fd, room, 5),
  () => fs.writevSync(fd, ['a']),
  () => (fs.closeSync(fd), fs.closeSync(fd)),
  () => fs.fstatSync(-1),
);
