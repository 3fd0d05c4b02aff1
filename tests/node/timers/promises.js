const { scheduler, setImmediate, setInterval, setTimeout } = require('timers/promises');
const report = (error) => console.log(error.name, error.code, error.cause);

(async () => {
  console.log(await setTimeout(1, 'timeout'), await setImmediate('immediate'), await scheduler.wait(1), await scheduler.yield());
  console.log(await require('util').promisify(globalThis.setTimeout)(1, 'promisified'));
  await setTimeout(1, 0, null).catch(report);
  await setTimeout(1, 0, { signal: AbortSignal.abort('early') }).catch(report);
  const controller = new AbortController();
  const waiting = setTimeout(100000, 0, { signal: controller.signal }).catch(report);
  let count = 0;
  try {
    for await (const value of setInterval(1, 'tick', { signal: controller.signal })) {
      if (++count <= 2) console.log(value);
      if (count === 2) controller.abort('late');
    }
  } catch (error) {
    await waiting;
    report(error);
  }
  const timer = globalThis.setTimeout(() => {
    console.log('fired', ++count > 0);
    if (timer.hasRef()) globalThis.setTimeout(() => {}, 30, timer.refresh().unref());
  }, 1);
  setTimeout(100000, 0, { ref: false }).then(() => console.log('never'));
})();
