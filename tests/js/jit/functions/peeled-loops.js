// A continuation peels the rest of the outer iteration, in which the last loop is entered but never goes round.
function sum(count) {
  let total = 0;
  for (let outer = 0; outer < count; outer++) {
    let goesRound = true;
    if (outer & 1) {
      for (let inner = 0; inner < 5; inner++) total += inner;
      goesRound = false;
    }
    for (let step = 0; goesRound && step < 3; step++) total++;
  }
  return total;
}
assertEqual(sum(4000), 26000);

function* sums(count) {
  let total = 0;
  for (let outer = 0; outer < count; outer++) {
    let goesRound = true;
    if (outer & 1) {
      yield total;
      goesRound = false;
    }
    for (let step = 0; goesRound && step < 3; step++) total++;
  }
}
assertEqual([...sums(4000)].reduce((left, right) => left + right), 6003000);
