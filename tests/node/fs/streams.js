const fs = require('fs');
const { once } = require('events');
const { execFileSync } = require('child_process');
const { pipeline } = require('stream/promises');
const { promisify } = require('util');
const { report, reportAsync } = require('../fixtures/outcomes');

process.chdir(process.env.TMPDIR);
fs.writeFileSync('f', 'aé€\nsecond');

function eventsOf(stream) {
  const events = [];
  for (const name of ['open', 'ready', 'end', 'finish']) stream.on(name, () => events.push(name));
  stream.on('error', (error) => events.push(error.code));
  return new Promise((resolve) => stream.on('close', () => resolve([events, stream.fd, stream.bytesRead ?? stream.bytesWritten])));
}

// As graceful-fs does it.
function Patient(path) {
  fs.ReadStream.call(this, path);
}
Patient.prototype = Object.create(fs.ReadStream.prototype);
Patient.prototype.open = function () {
  fs.open(this.path, this.flags, this.mode, (error, fd) => {
    if (error) {
      this.destroy();
      this.emit('error', error);
    } else {
      this.fd = fd;
      this.emit('open', fd);
      this.read();
    }
  });
};

report(() => fs.createReadStream('f', { start: 2, end: 1 }), () => fs.createWriteStream('f', { start: -1 }), () => fs.createReadStream());
reportAsync(
  () => fs.createReadStream('f', { encoding: 'utf8', highWaterMark: 2, start: 1, end: 6 }).toArray(),
  () => eventsOf(fs.createReadStream('f').resume()),
  () => eventsOf(fs.createReadStream('no')),
  () => eventsOf(fs.createReadStream('.').resume()),
  () => eventsOf(fs.createReadStream('f').destroy()),
  () => eventsOf(fs.createWriteStream('no/f').end('a')),
  () => eventsOf(fs.createWriteStream('/dev/full').end('a')),
  () => eventsOf(fs.createWriteStream('g', { encoding: 'hex', flush: true }).end('616263')),
  () => eventsOf(fs.createWriteStream('g', { flags: 'r+', start: 1 }).end('X')).then(() => fs.readFileSync('g', 'utf8')),
  () => new Patient('g').toArray(),
  () => new Patient('no').toArray(),
  async () => {
    const data = Buffer.alloc(300000, 'abcdefg');
    await pipeline([data.subarray(0, 10), data.subarray(10, 20), data.subarray(20)], fs.createWriteStream('big'));
    await pipeline(fs.createReadStream('big'), fs.createWriteStream('copy'));
    return fs.readFileSync('copy').equals(data);
  },
  async () => {
    const handle = await fs.promises.open('f');
    const lines = await Array.fromAsync(handle.readLines());
    await handle.close();
    return lines;
  },
  async () => {
    const handle = await fs.promises.open('h', 'w');
    await once(handle.createWriteStream().end('abc'), 'close');
    return [handle.fd, fs.readFileSync('h', 'utf8')];
  },
  () => promisify(fs.read)(fs.openSync('g'), Buffer.alloc(2), 0, 2, 1),
  () => fs.promises.readFile(new URL(`file://${process.cwd()}/%67`), 'utf8'),
  () => fs.promises.readFile('g', { signal: AbortSignal.abort() }),
  // Each end of a named pipe waits for the other, so neither may block the loop.
  () => (execFileSync('mkfifo', ['pipe']), Promise.all([fs.promises.readFile('pipe', 'utf8'), fs.promises.writeFile('pipe', 'through')])),
);
