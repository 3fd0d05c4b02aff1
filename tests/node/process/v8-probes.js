// What launchers and test runners ask of V8 whatever their job.
const { execFileSync } = require('child_process');
const v8 = require('v8');

console.log(v8.takeCoverage(), v8.stopCoverage());

const listing = execFileSync(process.execPath, ['--v8-options'], { encoding: 'utf8' });
const options = listing.slice(listing.indexOf('\nOptions:')).match(/(?<=^ {2})--[\w-]+/gm);
for (const name of ['--expose-gc', '--max-old-space-size', '--stack-size', '--help-me'])
  console.log(name, options.includes(name));
