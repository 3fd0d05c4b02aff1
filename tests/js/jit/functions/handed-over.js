// A loop with many paths, all as likely, starts as a tree that keeps growing, and is handed to the function compiler.
// Later runs do not trace it.
// flags: --eager
// expect: trees >= 1
// expect: loops.handed_over == 1
// expect warm: traces == 0
// expect warm: tree_entries == 0
// expect warm: loops.handed_over == 0
// expect warm: continuation_entries >= 1
function dispatch(count) {
  let sum = 0;
  for (let i = 0; i < count; i++) {
    switch (i & 63) {
      case 0: sum += 0; break; case 1: sum += 1; break; case 2: sum += 2; break; case 3: sum += 3; break;
      case 4: sum += 4; break; case 5: sum += 5; break; case 6: sum += 6; break; case 7: sum += 7; break;
      case 8: sum += 8; break; case 9: sum += 9; break; case 10: sum += 10; break; case 11: sum += 11; break;
      case 12: sum += 12; break; case 13: sum += 13; break; case 14: sum += 14; break; case 15: sum += 15; break;
      case 16: sum += 16; break; case 17: sum += 17; break; case 18: sum += 18; break; case 19: sum += 19; break;
      case 20: sum += 20; break; case 21: sum += 21; break; case 22: sum += 22; break; case 23: sum += 23; break;
      case 24: sum += 24; break; case 25: sum += 25; break; case 26: sum += 26; break; case 27: sum += 27; break;
      case 28: sum += 28; break; case 29: sum += 29; break; case 30: sum += 30; break; case 31: sum += 31; break;
      case 32: sum += 32; break; case 33: sum += 33; break; case 34: sum += 34; break; case 35: sum += 35; break;
      case 36: sum += 36; break; case 37: sum += 37; break; case 38: sum += 38; break; case 39: sum += 39; break;
      case 40: sum += 40; break; case 41: sum += 41; break; case 42: sum += 42; break; case 43: sum += 43; break;
      case 44: sum += 44; break; case 45: sum += 45; break; case 46: sum += 46; break; case 47: sum += 47; break;
      case 48: sum += 48; break; case 49: sum += 49; break; case 50: sum += 50; break; case 51: sum += 51; break;
      case 52: sum += 52; break; case 53: sum += 53; break; case 54: sum += 54; break; case 55: sum += 55; break;
      case 56: sum += 56; break; case 57: sum += 57; break; case 58: sum += 58; break; case 59: sum += 59; break;
      case 60: sum += 60; break; case 61: sum += 61; break; case 62: sum += 62; break; case 63: sum += 63; break;
    }
  }
  return sum;
}
assertEqual(dispatch(64 * 2000), 2016 * 2000);
