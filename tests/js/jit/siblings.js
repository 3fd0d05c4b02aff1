// Each iteration ends with another type than it began with, so neither trace closes its own loop: each goes on in the other.
// expect: trees == 2
// expect: sibling_trees == 1
// expect: sibling_links == 2
// expect: tree_entries < 500
function alternate(count) {
  var mine = 0, other = "text", length = 0;
  for (var i = 0; i < count; i++) {
    var was = mine;
    mine = other;
    other = was;
    length += String(mine).length;
  }
  return length;
}
assertEqual(alternate(10000), 25000);
