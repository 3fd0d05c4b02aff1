"use strict";
const mark = Symbol("mark");

// Names come before symbols, and a getter's changes to later keys are seen.
const source = {
  [mark]: 0,
  get first() {
    delete this.second;
    this.third = "changed";
    this.late = 1;
    return 1;
  },
  second: 2,
  third: 3,
};
const copy = Object.assign({}, source);
assertEqual(Reflect.ownKeys(copy), ["first", "third", mark]);
assertEqual(Object.entries(copy), [["first", 1], ["third", "changed"]]);

// The array that Object.keys gives is the caller's own.
Object.keys(copy).pop();
assertEqual(Object.keys(copy), ["first", "third"]);

class Secretive {
  #hidden = 1;
  shown = 2;
  bump() {
    return ++this.#hidden;
  }
}
const frozen = Object.freeze(new Secretive());
assertEqual([Reflect.ownKeys({ ...frozen }), Object.isFrozen(frozen), frozen.bump()], [["shown"], true, 2]);

// A key that is deleted from a large object during for...in is skipped.
const large = {};
for (let i = 0; i < 100; i++) large["k" + i] = i;
let visited = 0;
for (const key in large) {
  delete large["k" + (99 - large[key])];
  visited++;
}
assertEqual(visited, 50);

assertThrows(() => (frozen.shown = 1), TypeError, "Cannot assign to read only property 'shown'");
assertThrows(() => (frozen.other = 1), TypeError, "not extensible");
assertThrows(() => delete frozen.shown, TypeError, "Cannot delete property 'shown'");
assertThrows(() => (source.first = 1), TypeError, "only a getter");
assertThrows(() => Object.defineProperty(1, "a", {}), TypeError, "Object.defineProperty called on non-object");
