// Compiled code stores new cells into old ones of every kind, and they survive the collections that follow.
// expect: collections.young >= 2
function run(count) {
  var holder = { inline: null }, large = new Array(5000).fill(null), captured = null, sum = 0;
  var read = () => captured;
  for (var name of "abcdefgh") holder[name] = null;
  for (var i = 0; i < count; i++) {
    if (i >= 5000) sum += holder.inline.n + holder.h.n + large[i % 5000].n + read().n + keptGlobally.n;
    if (i % 5000 == 0) {
      holder.inline = { n: 1 };
      holder.h = { n: 2 };
      captured = { n: 3 };
      keptGlobally = { n: 4 };
    }
    large[i % 5000] = { n: 5, garbage: [i, i, i, i] };
  }
  return sum;
}
assertEqual(run(60000), 55000 * 15);
