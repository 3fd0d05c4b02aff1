// Timeouts in the order in which they are due; among equals, the one that was added first. Each knows its place.
'use strict';

const precedes = (a, b) => a.due < b.due || (a.due === b.due && a.order < b.order);

module.exports = class TimerHeap {
  #entries = [];
  #added = 0;

  get first() {
    return this.#entries[0];
  }

  add(entry, due) {
    entry.due = due;
    entry.order = this.#added++;
    this.#settle(entry, this.#entries.length);
  }

  // Its `place` is -1 afterwards.
  remove(entry) {
    const last = this.#entries.pop();
    if (last !== entry) this.#settle(last, entry.place);
    entry.place = -1;
  }

  #settle(entry, place) {
    const entries = this.#entries;
    const swapWith = (other) => {
      entries[place] = entries[other];
      entries[place].place = place;
      place = other;
    };
    while (place > 0 && precedes(entry, entries[(place - 1) >> 1])) swapWith((place - 1) >> 1);
    for (let child; (child = 2 * place + 1) < entries.length; swapWith(child)) {
      if (child + 1 < entries.length && precedes(entries[child + 1], entries[child])) child++;
      if (!precedes(entries[child], entry)) break;
    }
    entries[place] = entry;
    entry.place = place;
  }
};
