// First in, first out, in amortized constant time at either end.
'use strict';

module.exports = class Queue {
  #items = [];
  #head = 0;

  get length() {
    return this.#items.length - this.#head;
  }

  get first() {
    return this.#items[this.#head];
  }

  set first(item) {
    this.#items[this.#head] = item;
  }

  push(item) {
    this.#items.push(item);
  }

  unshift(item) {
    if (this.#head > 0) this.#items[--this.#head] = item;
    else this.#items.unshift(item);
  }

  shift() {
    const items = this.#items;
    const item = items[this.#head];
    items[this.#head++] = undefined;
    if (this.#head >= items.length) {
      items.length = this.#head = 0;
    } else if (this.#head > 1024 && 2 * this.#head > items.length) {
      this.#items = items.slice(this.#head);
      this.#head = 0;
    }
    return item;
  }

  toArray() {
    return this.#items.slice(this.#head);
  }

  // Empties the queue.
  takeAll() {
    const items = this.#head === 0 ? this.#items : this.toArray();
    this.#items = [];
    this.#head = 0;
    return items;
  }
};
