// Standard input as a pipe and as a file.
const { execFileSync, spawn } = require('child_process');
const fs = require('fs');

const text = 'é\n'.repeat(100000);
const file = `${process.env.TMPDIR}/input`;
fs.writeFileSync(file, text);
for (const reader of [
  "let all = ''; process.stdin.setEncoding('utf8').on('data', (part) => (all += part)).on('end', () => console.log(all.length))",
  'let size = 0; for await (const part of process.stdin) size += part.length; console.log(size, process.stdin.fd)',
  "console.log(fs.readFileSync(0, 'utf8').length, process.stdin.isTTY)",
]) {
  for (const options of [{ input: text }, { stdio: [fs.openSync(file, 'r')] }])
    process.stdout.write(execFileSync(process.execPath, ['-e', reader], options));
}

// Once it is paused, a pipe that stays open does not keep the program alive.
const child = spawn(process.execPath, ['-e', "process.stdin.once('data', () => setImmediate(() => process.stdin.pause()))"]);
child.stdin.write('first');
child.on('exit', (status) => console.log('exit', status, child.stdin.destroy().destroyed));
