const { stdout } = process;
console.log(stdout.fd, stdout.isTTY, stdout.columns, stdout.writable, process.stderr.fd);
stdout.write('é😀\n', (error) => stdout.write(`written ${error}\n`));
stdout.write(Buffer.from('bytes\n'));

const { write } = stdout;
stdout.write = (text, ...rest) => write.call(stdout, text.toUpperCase(), ...rest);
console.log('through a patched write');
stdout.write = write;

// Only from here on does it have to be a stream.
stdout.once('drain', () => {});
stdout.write('6865780a', 'hex');
const { Readable, Writable } = require('stream');
console.log(stdout instanceof Writable, stdout.listenerCount('drain'));
try {
  stdout.write(5);
} catch (error) {
  console.log(error.code);
}
stdout.cork();
stdout.write('corked\n');
stdout.uncork();
Readable.from(['piped ', 'in\n']).on('end', () => console.log('still open')).pipe(stdout);
