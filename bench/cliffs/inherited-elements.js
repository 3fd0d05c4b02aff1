// A queue, while Array.prototype has an element and after it has lost it.
function drain() {
  const queue = Array.from({ length: 15000 }, (_, i) => i);
  let sum = 0;
  while (queue.length > 0) sum += queue.shift();
  return sum;
}
Array.prototype[0] = -1;
const first = drain();
delete Array.prototype[0];
console.log(first + " " + drain());
