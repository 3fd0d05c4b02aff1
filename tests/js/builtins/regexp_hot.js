// A pattern is compiled once however often it is constructed, and only a hot one gets native code.
// expect: regexp.compiled == 2
// expect: regexp.native == 1
const unused = /never run/;
assert(/cold/.test("cold"));
let total = 0;
for (let i = 0; i < 1000; i++) total += Number(new RegExp("#(\\d+)").exec("item #" + i)[1]);
assertEqual(total, 499500);
