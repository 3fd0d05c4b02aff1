// Retrace lacks Node's test runner.
'use strict';

const { unsupported, unsupportedFunction } = require('internal/unsupported');

module.exports = unsupported(
  'node:test',
  'after afterEach before beforeEach describe expectFailure getTestContext it only run skip suite test todo',
  Object.assign(unsupportedFunction('node:test'), {
    assert: unsupported('node:test.assert', 'register'),
    mock: unsupported('node:test.mock', 'fn getter method module property reset restoreAll setter'),
    snapshot: unsupported('node:test.snapshot', 'setDefaultSnapshotSerializers setResolveSnapshotPath'),
  }),
);
