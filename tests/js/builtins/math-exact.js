// Where the true result is a small integer, that is the result.
for (let root = 1; root < 300; root++) {
  assertEqual([Math.cbrt(root ** 3), Math.cbrt(-(root ** 3))], [root, -root]);
  assertEqual([Math.log2(2 ** root), Math.log10(Number("1e" + root))], [root, root]);
  assertEqual(Math.hypot(3 * root, 4 * root), 5 * root);
}
assertEqual([-0, Infinity, NaN].map(Math.cbrt), [-0, Infinity, NaN]);
