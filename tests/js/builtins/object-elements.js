"use strict";

// An array that is filled backwards starts sparse and ends dense.
const backwards = [];
for (let i = 5000; i >= 0; i--) backwards[i] = i;
backwards.push(5001);
assertEqual([backwards.length, backwards[0], backwards[4999], backwards.indexOf(5001)], [5002, 0, 4999, 5001]);

const huge = [1];
huge[4294967294] = 2;
huge[4294967295] = 3;
assertEqual([huge.length, Object.keys(huge)], [4294967295, ["0", "4294967294", "4294967295"]]);
huge.length = 1;
assertEqual(Reflect.ownKeys(huge), ["0", "length", "4294967295"]);
assertThrows(() => (huge.length = -1), RangeError, "Invalid array length");

// Truncation stops at an element that cannot be deleted, whether it walks the indexes or the keys.
for (const length of [6, 1e6]) {
  const pinned = Object.defineProperty([0, 1, 2, 3], 1, { configurable: false });
  pinned.length = length;
  assertThrows(() => (pinned.length = 0), TypeError);
  assertEqual(pinned, [0, 1]);
}

const fixed = Object.defineProperty([1], "length", { writable: false });
fixed[0] = 2;
assertThrows(() => (fixed[1] = 3), TypeError);
assertEqual(fixed, [2]);

const wrapper = new String("ab");
wrapper[5] = "x";
wrapper.name = "y";
assertEqual(Reflect.ownKeys(wrapper), ["0", "1", "5", "length", "name"]);
assertThrows(() => (wrapper[0] = "z"), TypeError, "read only property '0'");

// Once a prototype has an index, holes inherit it.
const stores = [];
Object.defineProperty(Array.prototype, 700, { get: () => "inherited", set: (value) => stores.push(value), configurable: true });
const holey = new Array(1000);
holey[700] = 1;
assertEqual([holey[700], stores, Object.hasOwn(holey, 700)], ["inherited", [1], false]);
