const repl = require('repl');
const { PassThrough } = require('stream');

async function session(lines, options, prepare) {
  const input = new PassThrough();
  const output = new PassThrough().setEncoding('utf8');
  const server = repl.start({ input, output, ...options });
  prepare?.(server);
  for (const line of lines) {
    input.write(`${line}\n`);
    await new Promise(setImmediate);
  }
  input.end();
  await new Promise((resolve) => server.on('exit', resolve));
  console.log(output.read());
}

(async () => {
  await session(['1 + 1', '_ * 2', 'let a = [', '1,', ']', 'a', '{ b: 1 }', '{ b: 1,', 'c: 2 }', '{ let c = 3; c }', '']);
  await session(['`x', 'y`', '"p\\', 'q"', '/* a', '*/ 5', 'Math.max(1,', '2', ')', 'try {}', 'finally {}', '(', '.break', '.5', '.nothing']);
  await session(['throw 5', 'throw null', 'missing', '_error.name', '_ = 1', '2', '_']);
  await session(['const n = await Promise.resolve(3)', 'n', 'await n + 1']);
  await session(['given', 'var kept = 1', 'path.sep', 'console.log("hi")', '.clear', 'typeof kept'], { prompt: '$ ' }, (server) => {
    server.context.given = 'value';
  });
  console.log(typeof kept);
  await session(['var shared = 1', 'undefined'], { useGlobal: true, ignoreUndefined: true });
  console.log(globalThis.shared);
  await session(['loose = 1'], { replMode: repl.REPL_MODE_STRICT });

  const evaluate = (code, context, name, done) =>
    code.includes(';') ? done(null, code) : done(new repl.Recoverable(new Error('more')));
  await session(['a', 'b;', '.greet  you '], { eval: evaluate, writer: JSON.stringify }, (server) => {
    server.defineCommand('greet', function (name) {
      this.output.write(`hello ${name}\n`);
      this.displayPrompt();
    });
  });
})();
