const fs = require('fs');
const { once } = require('events');
const { reportAsync, reportCodes } = require('../fixtures/outcomes');

process.chdir(process.env.TMPDIR);
fs.mkdirSync('d/e', { recursive: true });
fs.writeFileSync('d/é', '');

// Repeats the change until it is noticed, since a watcher may take a moment to start.
async function notice(watcher, name, change) {
  const timer = setInterval(change, 20);
  const seen = await new Promise((resolve) => watcher.on('change', (...event) => (!name || event[1] === name) && resolve(event)));
  clearInterval(timer);
  return seen;
}

async function watch(path, options, name, change) {
  const watcher = fs.watch(path, options);
  const [, filename] = await notice(watcher, name, change);
  await Promise.all([once(watcher, 'close'), watcher.close()]);
  return filename;
}

reportCodes(() => fs.watch('no'), () => fs.watchFile('d'));
fs.watch('d', { persistent: false });
reportAsync(
  () => watch('d/é', {}, '', () => fs.appendFileSync('d/é', 'a')),
  () => watch('d', 'buffer', '', () => fs.writeFileSync('d/n', 'a')),
  () => watch('d', { recursive: true }, 'e/x/y', () => (fs.mkdirSync('d/e/x', { recursive: true }), fs.writeFileSync('d/e/x/y', 'a'))),
  async () => {
    const controller = new AbortController();
    setTimeout(() => fs.unlinkSync('d/n'), 5);
    for await (const event of fs.promises.watch('d', { signal: controller.signal })) {
      console.log(event.eventType, event.filename);
      controller.abort();
    }
  },
  async () => {
    const watcher = fs.watchFile('d/é', { interval: 5 }, () => {});
    const [current, previous] = await notice(watcher, '', () => fs.appendFileSync('d/é', 'a'));
    fs.unwatchFile('d/é');
    return current.size > previous.size;
  },
);
