// Which domain hears of an error, and what it is told.
const domain = require('domain');
const EventEmitter = require('events');
const fs = require('fs');

const fail = (message) => () => {
  throw new Error(message);
};

function within(start) {
  return new Promise((resolve) => {
    const d = domain.create();
    d.on('error', (error) => {
      console.log(error.message, error.domain === d, Object.keys(error).sort(), error.domainThrown, !process.domain);
      resolve();
    });
    setImmediate(() => d.run(start, d));
  });
}

async function main() {
  await within(fail('at once'));
  await within(() => process.nextTick(fail('tick')));
  await within(() => setTimeout(fail('timer')));
  await within(() => setImmediate(() => fs.stat(__filename, fail('file'))));
  await within(() => require('child_process').exec('true', fail('child')));
  await within(() => new EventEmitter().emit('error', new Error('emitted')));
  await within((d) => d.intercept(fail('not called'))(new Error('intercepted')));
  const older = new EventEmitter().on('go', fail('listener'));
  await within((d) => {
    d.add(older);
    d.exit();
    setImmediate(() => older.emit('go'));
  });
  await within(() => domain.create().on('error', fail('from the inner listener')).run(fail('inner')));

  const [a, b] = [domain.create(), domain.create()];
  a.run(() => b.run(() => console.log(domain.active === b, process.domain === b, domain._stack.length)));
  console.log(!domain.active, a.bind((x) => [x, domain.active === a])(1), a.intercept((x) => x)(null, 2));
  b.add(older);
  console.log(older.domain === b, b.members.length);
  b.remove(older);
  console.log(older.domain, b.members.length);

  process.once('uncaughtException', (error) => {
    console.log('process:', error.message);
    setImmediate(() => b.run(fail('fatal, since nothing listens')));
  });
  a.on('error', () => console.log('wrong domain')).run(() => {});
  setTimeout(fail('outside'));
}
main();
