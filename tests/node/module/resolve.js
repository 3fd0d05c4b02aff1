// flags: --conditions special --no-deprecation
const root = require('../fixtures/packages.js');
const local = require('module').createRequire(`${root}/main.js`);

const specifiers = `./a ./a.js ./b ./both ./both/ ./dir ./dir/ ./dir/x.y ./dir/../a.js ./link.js ./dangling.js ./none ./a.js?x=1#y
  ./a%2Fb.js linked plain plain/sub plain/sub.js single test fs node:fs fs/promises internal/errors main main-folder
  main-missing broken sugar sugar/s.js mixed absent @scope @scope/map @scope/map/custom @scope/map/list @scope/map/bad
  @scope/map/escape @scope/map/gone @scope/map/x @scope/map/deep/y.js @scope/map/hidden/x @scope/map/a/../x
  self self/own #a #dir/index #dep #if #up #none`.split(/\s+/);
specifiers.push('./été 100%.js', './été 100%25.js');

function attempt(action) {
  try {
    return action();
  } catch (error) {
    const isWordedAlike = error.code !== 'ERR_INVALID_PACKAGE_CONFIG';
    return `${error.name} ${error.code} ${isWordedAlike ? error.message.split('\n')[0] : ''}`;
  }
}

for (const name of specifiers) console.log('require', name, attempt(() => local.resolve(name)));
console.log(local.resolve('./x.y', { paths: ['/nowhere', `${root}/dir`] }), require.resolve('plain', { paths: [`${root}/dir`] }));
console.log(local.resolve.paths('./a'), local.resolve.paths('fs'), local.resolve.paths('a')[0]);
console.log(require('module').findPackageJSON('sugar', `${root}/main.js`), require('module').findPackageJSON('./dir/index.js', `${root}/main.js`));

import(`${root}/importer.mjs`).then(async ({ resolve, load }) => {
  for (const name of [...specifiers, '#fs', `file://${root}/a.js`, 'node:none', 'ftp://example/a.js']) {
    if (name === './été 100%.js') continue;
    const outcome = await load(name).then(() => attempt(() => resolve(name)), (error) => `${error.name} ${error.code}`);
    console.log('import', name, outcome);
  }
  console.log(resolve('./none.js'), resolve('./dir/'), resolve('.'));
});
