const { exec, execFile, fork, spawn } = require('child_process');
const { once } = require('events');
const { text } = require('stream/consumers');
const { inspect, promisify } = require('util');
const { report, reportAsync } = require('../fixtures/outcomes');

function eventsOf(child) {
  const events = [];
  for (const name of ['spawn', 'exit']) child.on(name, (...details) => events.push([name, ...details]));
  child.on('error', (error) => events.push([error.message, error.code]));
  return new Promise((resolve) => child.on('close', (...details) => resolve([...events, details, child.killed])));
}

const run = (command, options) => new Promise((resolve) => exec(command, options, (error, ...output) => resolve([error?.message, { ...error }, output])));

async function echo(message, options) {
  const child = fork(`${__dirname}/programs/echo.js`, ['a b'], options);
  child.send(message);
  const [reply] = await once(child, 'message');
  child.disconnect();
  const [[code]] = await Promise.all([once(child, 'exit'), once(child, 'disconnect')]);
  const error = await new Promise((resolve) => child.send('late', resolve));
  return [inspect(reply, { depth: 4, breakLength: Infinity, maxStringLength: 5 }), code, child.connected, error.code];
}

const cyclic = { map: new Map([[1n, new Set([undefined])]]), when: new Date(0), bytes: Buffer.of(1), numbers: [NaN, -0], pattern: /a/g };
cyclic.self = cyclic;

report(() => spawn('a', { cwd: '/etc/passwd' }), () => fork('a', { stdio: ['pipe'] }));
reportAsync(
  () => eventsOf(spawn('sh', ['-c', 'echo unread; exit 3'])),
  () => eventsOf(spawn('no-such-program')),
  () => eventsOf(spawn('sleep', ['5'], { timeout: 10 })),
  () => eventsOf(spawn('sleep', ['5'], { signal: AbortSignal.timeout(20), killSignal: 9 })),
  () => ((child) => (child.stdin.end('é'.repeat(1e6)), text(child.stdout)))(spawn('cat')).then((output) => output.length),
  () => text(spawn('tr', ['a', 'b'], { stdio: [spawn('sh', ['-c', 'sleep 0.1; echo aa']).stdout, 'pipe', 'inherit'] }).stdout),
  () => text(spawn('echo extra >&3', { shell: true, stdio: [0, 1, 2, 'pipe'] }).stdio[3]),
  async () => {
    const child = spawn('true', { maxBuffer: [] });
    await once(child, 'close');
    return [child.kill(), child.exitCode, child.stdin.destroyed];
  },
  () => run('echo a; echo é >&2'),
  () => run('echo a; echo b >&2; exit 2', { encoding: 'buffer' }),
  () => run('exec sleep 5', { timeout: 10 }),
  () => run('exec yes', { maxBuffer: 4 }).then(([message, , [output]]) => [message, output]),
  () => promisify(execFile)('printf', ['%s', '$HOME']),
  () => promisify(execFile)('no-such-program'),
  () => echo({ text: 'é\n'.repeat(1e5), gone: undefined }),
  () => echo(cyclic, { serialization: 'advanced' }),
);
