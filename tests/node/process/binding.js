// What packages take from the deprecated process.binding.
const { execSync, spawnSync } = require('child_process');

const natives = process.binding('natives');
console.log(['fs', 'fs/promises', 'test', 'nothing'].map((name) => typeof natives[name]));

const { fs, os } = process.binding('constants');
console.log(fs.O_EXCL, os.errno.EBADF, os.signals.SIGINT);
console.log(process.binding('util').isDate(new Date()), process.binding('util').isMap({}));

const uv = process.binding('uv');
console.log(uv.UV_ENOENT, uv.errname(uv.UV_EACCES), uv.getErrorMap().get(-2), uv === process.binding('uv'));

// This is how coverage tools get into every child.
const launcher = process.binding('spawn_sync');
const { spawn } = launcher;
launcher.spawn = function (options) {
  console.log(options.file, options.args);
  options.envPairs.push('ADDED=yes');
  return spawn.call(this, options);
};
console.log(execSync('echo "[$ADDED]"', { encoding: 'utf8' }));
launcher.spawn = spawn;
console.log(spawnSync('sh', ['-c', 'echo "[$ADDED]"'], { encoding: 'utf8' }).stdout);

for (const name of ['nothing', 'constructor']) {
  try {
    process.binding(name);
  } catch (error) {
    console.log(error.message.includes(name));
  }
}
