// The loop is not hot in any one run, but its hotness adds up.
// expect: traces == 0
// expect warm: traces.loaded == 1
// expect warm: tree_entries == 1
// expect warm: cache.packs.saved == 0
for (var i = 0, sum = 0; i < 150; i++) sum += i;
assertEqual(sum, 11175);
