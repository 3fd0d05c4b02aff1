// flags: --no-deprecation --expose-gc
const code = (action) => {
  try {
    return action();
  } catch (error) {
    return `${error.name} ${error.code} ${error.syscall}`;
  }
};
console.log(String(process), process instanceof require('events'), process === require('node:process'), process.platform);
console.log(process.execArgv.slice(-2), process.argv.slice(1), process.argv[0] === process.execPath, process.noDeprecation, typeof gc);
console.log(process.version === `v${process.versions.node}`, parseInt(process.versions.node), process.release.name, process.browser);

process.env.NUMBER = 5;
process.env.NOTHING = undefined;
Object.assign(process.env, { GONE: 'x' });
delete process.env.GONE;
console.log(process.env.NUMBER, process.env.NOTHING, 'GONE' in process.env, { ...process.env }.NO_COLOR, code(() => (process.env.A = Symbol())));
console.log(code(() => Object.defineProperty(process.env, 'A', { get() {} })), (Object.create(process.env).A = 1), process.env.A);
console.log(new Date(0).getHours());
process.env.TZ = 'Asia/Tokyo';
console.log(new Date(0).getHours());

console.log(process.cwd(), process.chdir('process'), process.cwd(), code(() => process.chdir('absent')), code(() => process.chdir(1)));
for (const value of ['7', null, 1.5, 'seven', {}, undefined]) console.log(code(() => ((process.exitCode = value), process.exitCode)));
const mask = process.umask('027');
console.log(process.umask(mask), process.umask() === mask, code(() => process.umask('9')));
console.log(process.hrtime(process.hrtime())[1] >= 0, typeof process.hrtime.bigint(), code(() => process.hrtime([1])), process.uptime() > 0);
console.log(Object.keys(process.memoryUsage()), process.memoryUsage().heapUsed > 0, Object.keys(process.cpuUsage()), Object.keys(process.resourceUsage()).length);
console.log(process.kill(process.pid, 0), code(() => process.kill(process.pid, 'SIGNONE')), code(() => process.on('SIGKILL', () => {})), code(() => process.nextTick(1)));
console.log(process.getBuiltinModule('node:events') === require('events'), process.getBuiltinModule('absent'));
console.log(['--no-warnings', 'no_deprecation', 'r', '--timeout', 'absent'].map((flag) => process.allowedNodeEnvironmentFlags.has(flag)));
setTimeout(() => {}, 1);
setTimeout(() => {}, 1).unref();
setImmediate(() => {});
console.log(process.getActiveResourcesInfo());
process.on('exit', (status) => {
  console.log('exit', status);
  process.exit(9);
});
process.exit(2);
