const os = require('os');
const fs = require('fs');
const { report } = require('../fixtures/outcomes');

const kernel = (name) => fs.readFileSync(`/proc/sys/kernel/${name}`, 'utf8').trim();
report(
  () => [os.type(), os.platform(), os.EOL, os.devNull, os.endianness(), `${os.platform}`],
  () => [os.hostname() === kernel('hostname'), os.release() === kernel('osrelease'), os.version() === kernel('version')],
  () => [os.totalmem() > os.freemem(), os.freemem() > 0, os.uptime() > 0, os.loadavg().length, os.availableParallelism() >= 1],
  () => [Object.keys(os.cpus()[0]), Object.keys(os.cpus()[0].times)],
  () => [Object.keys(os.userInfo()), os.userInfo().uid === process.geteuid(), Buffer.isBuffer(os.userInfo({ encoding: 'buffer' }).username)],
  () => Object.values(os.networkInterfaces()).flat().every(({ address, cidr, mac }) => cidr.startsWith(`${address}/`) && mac.length === 17),
  () => ((process.env.TMPDIR = '/a b/'), (process.env.HOME = '/é'), [os.tmpdir(), os.homedir()]),
  () => (delete process.env.HOME, os.homedir() === os.userInfo().homedir),
  () => (os.setPriority(19), os.getPriority()),
  () => os.setPriority(20),
  () => os.getPriority(2 ** 30),
  () => [os.constants.signals.SIGTERM, os.constants.errno.ENOENT, os.constants.priority.PRIORITY_LOW],
  () => [require('constants').O_RDWR, require('constants').SIGINT, require('constants').hasOwnProperty('O_SYMLINK')],
);
