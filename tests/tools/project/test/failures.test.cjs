const assert = require('assert');

// Stack traces differ between engines, and the reporter would print them.
const bare = (message) => Object.assign(new Error(message), { stack: '' });

describe('callbacks', () => {
  let calls = 0;
  beforeEach((done) => setImmediate(() => done(void calls++)));
  it('waits', (done) => setTimeout(() => done(assert.strictEqual(calls, 1)), 1));
  it('fails by a rejection', () => Promise.reject(bare('rejected')));
  it('fails in a timer', (done) =>
    setTimeout(() => {
      throw bare('thrown');
    }, 1, done));
});
