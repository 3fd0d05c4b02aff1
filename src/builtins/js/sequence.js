// The methods of Array.prototype and %TypedArray%.prototype that call back. self_hosted.h tells how this is loaded.
//
// It is compiled once for each prototype, with `$isTyped` replaced by a literal, so neither spoils the other's feedback.
// A typed array has no holes: if it shrinks, its callback is given undefined.

export let rejectReceiver, rejectCallback, throwTypeError, measure, createLike, collect, sortElements;

// Checks the receiver and the callback, and gives the length.
function begin(receiver, object, callback, name) {
  let length;
  if ($isTyped) {
    length = measure(receiver, name);
  } else {
    if (receiver == null) rejectReceiver(receiver, name);
    length = +object.length;
    if (length >>> 0 !== length) length = measure(length);
  }
  if (typeof callback !== 'function') rejectCallback(callback);
  return length;
}

// https://tc39.es/ecma262/#sec-array.prototype.foreach
export function forEach(callback, thisArg) {
  const object = $box(this);
  const length = begin(this, object, callback, 'forEach');
  for (let index = 0; index < length; index++) {
    if ($isTyped || index in object) $call(callback, thisArg, object[index], index, object);
  }
}

// https://tc39.es/ecma262/#sec-array.prototype.every
export function every(callback, thisArg) {
  const object = $box(this);
  const length = begin(this, object, callback, 'every');
  for (let index = 0; index < length; index++) {
    if (($isTyped || index in object) && !$call(callback, thisArg, object[index], index, object)) return false;
  }
  return true;
}

// https://tc39.es/ecma262/#sec-array.prototype.some
export function some(callback, thisArg) {
  const object = $box(this);
  const length = begin(this, object, callback, 'some');
  for (let index = 0; index < length; index++) {
    if (($isTyped || index in object) && $call(callback, thisArg, object[index], index, object)) return true;
  }
  return false;
}

// https://tc39.es/ecma262/#sec-array.prototype.map
export function map(callback, thisArg) {
  const object = $box(this);
  const length = begin(this, object, callback, 'map');
  const result = createLike(object, length);
  for (let index = 0; index < length; index++) {
    if (!$isTyped && !(index in object)) continue;
    const value = $call(callback, thisArg, object[index], index, object);
    if ($isTyped) result[index] = value;
    else $define(result, index, value);
  }
  return result;
}

// https://tc39.es/ecma262/#sec-array.prototype.filter
export function filter(callback, thisArg) {
  const object = $box(this);
  const length = begin(this, object, callback, 'filter');
  const kept = $isTyped ? [] : createLike(object, 0);
  for (let index = 0, count = 0; index < length; index++) {
    if (!$isTyped && !(index in object)) continue;
    const element = object[index];
    if (!$call(callback, thisArg, element, index, object)) continue;
    $define(kept, count, element);
    count++;
  }
  return $isTyped ? collect(object, kept) : kept;
}

// https://tc39.es/ecma262/#sec-array.prototype.flatmap. Typed arrays have none.
export function flatMap(callback, thisArg) {
  const object = $box(this);
  const length = begin(this, object, callback, 'flatMap');
  const result = createLike(object, 0);
  for (let index = 0, count = 0; index < length; index++) {
    if (index in object) count = collect(result, count, $call(callback, thisArg, object[index], index, object));
  }
  return result;
}

// https://tc39.es/ecma262/#sec-array.prototype.find
export function find(callback, thisArg) {
  const object = $box(this);
  const length = begin(this, object, callback, 'find');
  for (let index = 0; index < length; index++) {
    const element = object[index];
    if ($call(callback, thisArg, element, index, object)) return element;
  }
}

// https://tc39.es/ecma262/#sec-array.prototype.findindex
export function findIndex(callback, thisArg) {
  const object = $box(this);
  const length = begin(this, object, callback, 'findIndex');
  for (let index = 0; index < length; index++) {
    if ($call(callback, thisArg, object[index], index, object)) return index;
  }
  return -1;
}

// https://tc39.es/ecma262/#sec-array.prototype.findlast
export function findLast(callback, thisArg) {
  const object = $box(this);
  for (let index = begin(this, object, callback, 'findLast') - 1; index >= 0; index--) {
    const element = object[index];
    if ($call(callback, thisArg, element, index, object)) return element;
  }
}

// https://tc39.es/ecma262/#sec-array.prototype.findlastindex
export function findLastIndex(callback, thisArg) {
  const object = $box(this);
  for (let index = begin(this, object, callback, 'findLastIndex') - 1; index >= 0; index--) {
    if ($call(callback, thisArg, object[index], index, object)) return index;
  }
  return -1;
}

// The index of the first element that is there, going by `step` from `index` up to `end`.
function seekInitial(object, index, end, step) {
  for (; index !== end; index += step) {
    if ($isTyped || index in object) return index;
  }
  throwTypeError('Reduce of empty array with no initial value');
}

// https://tc39.es/ecma262/#sec-array.prototype.reduce
export function reduce(callback, total) {
  const object = $box(this);
  const length = begin(this, object, callback, 'reduce');
  let index = 0;
  if (total === undefined && $argumentsFrom(1).length === 0) {
    index = seekInitial(object, 0, length, 1);
    total = object[index++];
  }
  for (; index < length; index++) {
    if ($isTyped || index in object) total = callback(total, object[index], index, object);
  }
  return total;
}

// https://tc39.es/ecma262/#sec-array.prototype.reduceright
export function reduceRight(callback, total) {
  const object = $box(this);
  let index = begin(this, object, callback, 'reduceRight') - 1;
  if (total === undefined && $argumentsFrom(1).length === 0) {
    index = seekInitial(object, index, -1, -1);
    total = object[index--];
  }
  for (; index >= 0; index--) {
    if ($isTyped || index in object) total = callback(total, object[index], index, object);
  }
  return total;
}

// These two are here for the sake of stack traces. The comparator is called from merge_sort.js.

// https://tc39.es/ecma262/#sec-array.prototype.sort
export function sort(compare) {
  return sortElements(this, 'sort', compare, false);
}

// https://tc39.es/ecma262/#sec-array.prototype.tosorted
export function toSorted(compare) {
  return sortElements(this, 'toSorted', compare, true);
}
