const { execFileSync, execSync, spawnSync } = require('child_process');
const { writeFileSync } = require('fs');
const { report } = require('../fixtures/outcomes');

const brief = ({ error, status, signal, output }) => [error?.message, error?.spawnargs, status, signal, output];
const sh = (script, options) => brief(spawnSync('sh', ['-c', script], { encoding: 'utf8', ...options }));
function thrown(action) {
  try {
    action();
  } catch (error) {
    return [error.message, error.status, error.stdout];
  }
}

report(
  () => sh('cat; echo é >&2; exit 3', { input: 'in' }),
  () => sh('echo "$A $B $C"; pwd', { env: { __proto__: { C: 1 }, A: 'a b', B: undefined }, cwd: '/tmp' }),
  () => sh('echo a; echo b >&3', { stdio: ['ignore', 'ignore', 'pipe', 'pipe'] }),
  () => sh('echo inherited', { stdio: 'inherit' }),
  () => sh('kill -INT $$'),
  () => sh('exec sleep 5', { timeout: 50, killSignal: 'SIGKILL' }),
  () => sh('true', { cwd: '/no/such' }),
  () => (writeFileSync(`${process.env.TMPDIR}/bare`, 'echo $1', { mode: 0o755 }), brief(spawnSync('bare', ['a'], { env: { PATH: `/none:${process.env.TMPDIR}` } }))),
  () => sh('yes | head -1; echo swapped >&2', { stdio: ['ignore', 'pipe', 1] }),
  () => sh('test "$(cut -d" " -f6 /proc/$$/stat)" = $$', { detached: true }),
  () => sh('echo $0', { argv0: 'named' }),
  () => brief(spawnSync('no-such-program', ['a'])),
  () => brief(spawnSync('printf', ['%s|', '$HOME', '; a', ''])),
  () => spawnSync('yes', { maxBuffer: 100 }).error.code,
  () => spawnSync('cat', { input: Buffer.alloc(3e6), maxBuffer: Infinity }).stdout.length,
  () => `${execSync('echo a | tr a b')}${execFileSync(process.execPath, ['-p', '6 * 7'])}`,
  () => thrown(() => execSync('echo a; echo b >&2; exit 2', { stdio: 'pipe' })),
  () => thrown(() => execFileSync('false', ['a'])),
  () => execFileSync('/etc/passwd'),
  () => spawnSync(''),
  () => spawnSync('a', ['\0']),
  () => spawnSync('a', 1),
  () => spawnSync('a', { stdio: 'none' }),
  () => spawnSync('a', { stdio: ['ipc'] }),
  () => spawnSync('a', { killSignal: 'SIGNONE' }),
);
