// https://nodejs.org/api/timers.html. The loop calls runTimer or runImmediate until it gives false, and drains the
// queues of ticks and promise jobs after each call.
'use strict';

const TimerHeap = require('internal/timer_heap');

const { bindContext } = binding('async_context');
const { start, now } = binding('timers');
const [schedule, awaitImmediates] = start(runTimer, runImmediate);

const LONGEST_DELAY = 2 ** 31 - 1;
const kEntry = Symbol('entry');
const kRefed = Symbol('refed');

const heap = new TimerHeap();
const timersById = new Map(); // Only those that were asked for their number.
let lastId = 0;
let refedTimers = 0;
let turnStart = -1; // While timers run: what is due later than this waits for the next turn of the loop.

let immediates = [];
let nextImmediate = 0;
let lastImmediateOfTurn = -1;
let refedImmediates = 0;

function checkCallback(callback) {
  if (typeof callback !== 'function') require('internal/validate').validateFunction(callback, 'callback');
}

function normalizeDelay(delay) {
  const number = delay === undefined ? 1 : delay * 1;
  if (number >= 1 && number <= LONGEST_DELAY) return number;
  if (number > LONGEST_DELAY) {
    const message = `${number} does not fit into a 32-bit signed integer.\nTimeout duration was set to 1.`;
    require('process').emitWarning(message, 'TimeoutOverflowWarning');
  }
  return 1;
}

function reschedule() {
  if (turnStart < 0) schedule(heap.first?.due, refedTimers > 0);
}

function disarm(timer) {
  if (timer[kEntry].place < 0) return;
  heap.remove(timer[kEntry]);
  if (timer[kRefed]) refedTimers--;
}

function arm(timer, from) {
  disarm(timer);
  timer._idleStart = from;
  heap.add(timer[kEntry], from + Math.trunc(timer._idleTimeout));
  if (timer[kRefed]) refedTimers++;
  reschedule();
}

function setTimerRef(timer, refed) {
  if (timer[kRefed] !== refed && timer[kEntry].place >= 0) refedTimers += refed ? 1 : -1;
  timer[kRefed] = refed;
  reschedule();
  return timer;
}

class Timeout {
  constructor(callback, delay, args, repeats) {
    checkCallback(callback);
    this._idleTimeout = normalizeDelay(delay);
    this._idleStart = 0;
    this._onTimeout = bindContext(callback);
    this._timerArgs = args;
    this._repeat = repeats ? this._idleTimeout : null;
    this._destroyed = false;
    this[kRefed] = true;
    this[kEntry] = { timer: this, due: 0, order: 0, place: -1, id: 0 };
    arm(this, now());
  }

  ref() {
    return setTimerRef(this, true);
  }

  unref() {
    return setTimerRef(this, false);
  }

  hasRef() {
    return this[kRefed];
  }

  refresh() {
    if (this._onTimeout === null) return this;
    this._destroyed = false;
    arm(this, now());
    return this;
  }

  close() {
    clearTimeout(this);
    return this;
  }

  [Symbol.dispose]() {
    clearTimeout(this);
  }

  [Symbol.toPrimitive]() {
    const entry = this[kEntry];
    entry.id ||= ++lastId;
    if (!this._destroyed) timersById.set(entry.id, this);
    return entry.id;
  }
}

function retire(timer) {
  timer._destroyed = true;
  timersById.delete(timer[kEntry].id);
}

function runTimer() {
  if (turnStart < 0) turnStart = now();
  const entry = heap.first;
  if (entry === undefined || entry.due > turnStart) {
    turnStart = -1;
    reschedule();
    return false;
  }
  const { timer } = entry;
  const started = timer._repeat === null ? 0 : now();
  disarm(timer);
  try {
    Reflect.apply(timer._onTimeout, timer, timer._timerArgs);
  } finally {
    if (timer._repeat !== null && !timer._destroyed) arm(timer, started);
    else if (entry.place < 0) retire(timer);
  }
  return true;
}

function setTimeout(callback, delay, ...args) {
  return new Timeout(callback, delay, args, false);
}

function setInterval(callback, delay, ...args) {
  return new Timeout(callback, delay, args, true);
}

function clearTimeout(timer) {
  if (typeof timer === 'number' || typeof timer === 'string') timer = timersById.get(Number(timer));
  if (!(timer instanceof Timeout)) return;
  disarm(timer);
  retire(timer);
  timer._onTimeout = null;
  timer._idleTimeout = -1;
  reschedule();
}

function clearInterval(timer) {
  clearTimeout(timer);
}

function setImmediateRef(immediate, refed) {
  if (immediate._destroyed || immediate[kRefed] === refed) return immediate;
  immediate[kRefed] = refed;
  refedImmediates += refed ? 1 : -1;
  if (refedImmediates === (refed ? 1 : 0)) awaitImmediates(refed);
  return immediate;
}

class Immediate {
  constructor(callback, args) {
    checkCallback(callback);
    this._onImmediate = bindContext(callback);
    this._argv = args;
    this._destroyed = false;
    this[kRefed] = false;
    immediates.push(setImmediateRef(this, true));
  }

  ref() {
    return setImmediateRef(this, true);
  }

  unref() {
    return setImmediateRef(this, false);
  }

  hasRef() {
    return this[kRefed];
  }

  [Symbol.dispose]() {
    clearImmediate(this);
  }
}

function runImmediate() {
  if (immediates.length === 0) return false;
  if (lastImmediateOfTurn < 0) lastImmediateOfTurn = immediates.length - 1;
  if (nextImmediate > lastImmediateOfTurn) {
    immediates = immediates.slice(nextImmediate);
    nextImmediate = 0;
    lastImmediateOfTurn = -1;
    return false;
  }
  const immediate = immediates[nextImmediate++];
  const callback = immediate._onImmediate;
  clearImmediate(immediate);
  if (callback !== null) Reflect.apply(callback, immediate, immediate._argv);
  return true;
}

function setImmediate(callback, ...args) {
  return new Immediate(callback, args);
}

function clearImmediate(immediate) {
  if (!(immediate instanceof Immediate)) return;
  setImmediateRef(immediate, false);
  immediate._destroyed = true;
  immediate._onImmediate = null;
}

for (const original of [setTimeout, setImmediate]) {
  Object.defineProperty(original, Symbol.for('nodejs.util.promisify.custom'), {
    enumerable: true,
    get: () => require('timers/promises')[original.name],
  });
}

module.exports = {
  setTimeout,
  clearTimeout,
  setImmediate,
  clearImmediate,
  setInterval,
  clearInterval,
  get promises() {
    return require('timers/promises');
  },
};

// For process.getActiveResourcesInfo.
Object.defineProperty(module.exports, Symbol.for('retrace.active'), {
  value: () => [...Array(refedTimers).fill('Timeout'), ...Array(refedImmediates).fill('Immediate')],
});
