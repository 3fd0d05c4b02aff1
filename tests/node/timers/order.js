// Ticks come before promise jobs, and both come between any two callbacks.
const log = (text) => () => console.log(text);
const withQueues = (text) => () => {
  console.log(text);
  Promise.resolve().then(log(`${text}: job`));
  process.nextTick(log(`${text}: tick`));
};

queueMicrotask(() => process.nextTick(log('tick from a job')));
process.nextTick((a, b) => console.log('tick', a, b), 1, 2);
queueMicrotask(log('job'));

setTimeout(() => {
  setTimeout(withQueues('first timeout'), 1);
  setTimeout(withQueues('second timeout'), 1);
  clearTimeout(+setTimeout(log('cleared by its number'), 1));
  setImmediate(withQueues('first immediate'));
  const cleared = setImmediate(log('cleared immediate'));
  setImmediate(withQueues('second immediate'));
  clearImmediate(cleared);
  setTimeout(repeat, 20);
}, 1);

function repeat() {
  let count = 0;
  setInterval(
    function (word) {
      console.log(word, ++count, this.hasRef());
      if (count === 3) this.close();
    },
    1,
    'interval',
  );
  setTimeout(log('does not keep the process alive'), 100000).unref();
}
