const fs = require('fs');
const { report, reportAsync } = require('../fixtures/outcomes');

const { promises } = fs;
process.chdir(process.env.TMPDIR);
// Everything that the callback gets.
const call = (name, ...args) => new Promise((resolve, reject) => fs[name](...args, (...all) => (all[0]?.code ? reject(all[0]) : resolve(all))));

report(() => fs.stat('f'), () => fs.readFile(null, () => {}), () => fs.mkdir('d', { recursive: 1 }, () => {}));

function order() {
  const events = [];
  return new Promise((resolve) => {
    fs.stat('.', () => {
      events.push('stat');
      setTimeout(() => resolve([...events, 'timeout']));
      setImmediate(() => events.push('immediate'));
      process.nextTick(() => events.push('its tick'));
    });
    Promise.resolve().then(() => events.push('job'));
  });
}

// Endless I/O must leave room for timers.
async function starvation() {
  let hasFired = false;
  setTimeout(() => (hasFired = true), 2);
  while (!hasFired) await promises.stat('.');
  return hasFired;
}

let handle;
reportAsync(
  order,
  starvation,
  () => call('writeFile', 'f', 'abc'),
  () => call('appendFile', 'f', 'é', { encoding: 'latin1' }),
  () => call('readFile', 'f'),
  () => call('readFile', 'no', 'utf8'),
  () => call('readFile', '/dev/null', 'utf8'),
  () => call('writeFile', '/dev/full', 'a'),
  () => call('exists', 'f'),
  () => call('mkdir', 'd'),
  () => call('readdir', '.', undefined),
  () => call('cp', 'f', 'd/g').then(([error]) => error),
  () => call('rename', 'no', 'x'),
  async () => {
    const [, fd] = await call('open', 'f', 'r+');
    return [await call('write', fd, 'z', 1), await call('read', fd, Buffer.alloc(3), 0, 3, 0), await call('fsync', fd), await call('close', fd)];
  },
  () => promises.readFile('d'),
  () => promises.readFile(1n),
  () => promises.access('no'),
  () => promises.realpath('no/x'),
  () => promises.cp('d', 'e'),
  () => promises.cp('d', 'e', { recursive: true, filter: async (path) => path !== 'd/g' }).then(() => promises.readdir('e')),
  () => promises.writeFile('f', ['a', Buffer.from('b'), 'c\n']).then(() => promises.readFile('f', 'utf8')),
  async () => (await Array.fromAsync(await promises.opendir('.'), (entry) => entry.name)).sort(),
  () => Array.fromAsync(promises.glob('*/g')),
  async () => ((handle = await promises.open('h', 'w+')), [await handle.write('abc'), await handle.writev([Buffer.of(1)]), await handle.appendFile('d')]),
  () => handle.read(Buffer.alloc(2), { position: 1 }),
  () => Promise.all([handle.truncate(4), handle.sync()]).then(() => handle.stat()).then((stats) => stats.size),
  () => promises.writeFile(handle, 'x'),
  () => Promise.all([handle.write('!', 0), handle.close()]).then(() => [handle.fd, fs.readFileSync('h')]),
  () => handle.stat(),
  () => handle.close(),
  () => promises.rm('d', { recursive: true }).then(() => [promises.constants === fs.constants, promises === require('fs/promises'), fs.existsSync('d')]),
);
