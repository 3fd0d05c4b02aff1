// A comparison is a call, so the sort is chosen to make few of them: it finds the runs that are already there, extends
// short ones by binary insertion, gallops through one-sided merges, and merges in the order of Munro and Wild's
// powersort (ESA 2018).
//
// Its arrays have no holes, and it stays within them whatever the comparator answers, so no prototype is ever asked.
// An answer goes through `+` because `<` would accept a BigInt.

export let copyItems, cloneItems, boundaryPower;

// Sorts some items from `first` on, at least as far as `goal`, and gives their end.
function nextRun(items, first, goal, compare) {
  const end = items.length;
  let last = first + 1;
  if (last === end) return last;
  const descends = +compare(items[last], items[first]) < 0;
  last++;
  while (last < end && +compare(items[last], items[last - 1]) < 0 === descends) last++;
  for (let low = first, high = last - 1; descends && low < high; low++, high--) {
    const item = items[low];
    items[low] = items[high];
    items[high] = item;
  }

  for (; last < goal && last < end; last++) {
    const item = items[last];
    let low = first;
    for (let high = last; low < high; ) {
      const middle = (low + high) >> 1;
      if (+compare(item, items[middle]) < 0) high = middle;
      else low = middle + 1;
    }
    if (low < last) copyItems(items, low + 1, items, low, last);
    items[low] = item;
  }
  return last;
}

// The end of the items of a run that go before one of the other run, in time that grows with how many they are.
function gallop(items, first, last, isLeftRun, other, compare) {
  for (let stride = 1; first < last; ) {
    if (stride > last - first) stride = 0; // From then on it bisects.
    const probe = stride > 0 ? first + stride - 1 : (first + last) >> 1;
    if (isLeftRun ? !(+compare(other, items[probe]) < 0) : +compare(items[probe], other) < 0) {
      first = probe + 1;
      stride *= 2;
    } else {
      last = probe;
      stride = 0;
    }
  }
  return first;
}

function merge(items, scratch, first, middle, last, compare) {
  const winsBeforeGallop = 7;
  let left = gallop(items, first, middle, true, items[middle], compare);
  if (left === middle) return;
  copyItems(scratch, left, items, left, middle);
  let out = left;
  let right = middle;
  items[out++] = items[right++];
  let leftWins = 0;
  let rightWins = 0;
  while (left < middle && right < last) {
    if (leftWins === winsBeforeGallop) {
      const stop = gallop(scratch, left, middle, true, items[right], compare);
      out = copyItems(items, out, scratch, left, stop);
      left = stop;
      items[out++] = items[right++];
      leftWins = 0;
    } else if (rightWins === winsBeforeGallop) {
      const stop = gallop(items, right, last, false, scratch[left], compare);
      out = copyItems(items, out, items, right, stop);
      right = stop;
      items[out++] = scratch[left++];
      rightWins = 0;
    } else if (+compare(items[right], scratch[left]) < 0) {
      items[out++] = items[right++];
      rightWins++;
      leftWins = 0;
    } else {
      items[out++] = scratch[left++];
      leftWins++;
      rightWins = 0;
    }
  }
  copyItems(items, out, scratch, left, middle);
}

export function mergeSort(items, compare) {
  const longestInsertionRun = 32;
  const end = items.length;
  // Runs of this length divide the items nearly evenly into a power of two.
  let shortest = end;
  while (shortest > longestInsertionRun) shortest = (shortest + 1) >> 1;
  let middle = nextRun(items, 0, shortest, compare);
  if (middle === end) return;

  const scratch = cloneItems(items);
  for (let first = 0, pending = null; ; ) {
    const last = middle === end ? end : nextRun(items, middle, middle + shortest, compare);
    const power = middle === end ? -1 : boundaryPower(first, middle, last, end);
    for (; pending !== null && pending.power > power; pending = pending.below) {
      merge(items, scratch, pending.first, first, middle, compare);
      first = pending.first;
    }
    if (middle === end) return;
    pending = { first, power, below: pending };
    first = middle;
    middle = last;
  }
}
