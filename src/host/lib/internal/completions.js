// Most of the library's asynchronous work takes less time than handing it to a thread would. So it is done at once, and
// only reported later, in the next turn of the event loop.
'use strict';

const { bindContext } = binding('async_context');
const { inNextTurn } = binding('completions');

let waiting = [];
let due;
let position = 0;

function count() {
  due = waiting;
  waiting = [];
  position = 0;
  return due.length;
}

function step() {
  const callback = due[position];
  due[position++] = undefined;
  callback();
}

module.exports = function complete(callback) {
  if (waiting.push(bindContext(callback)) === 1) inNextTurn(count, step);
};
