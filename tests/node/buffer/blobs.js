const { inspect } = require('util');
const { report, reportAsync } = require('../fixtures/outcomes');

report(
  () => [inspect(Buffer.from('ab')), inspect(Buffer.alloc(52)), inspect(Object.assign(Buffer.of(1), { extra: 2 })), inspect(Buffer.alloc(0))],
  () => [inspect(new TextDecoder()), inspect(new Blob(['a'])), inspect(new File([], 'f', { lastModified: 1 }))],
  () => atob('*'),
  () => atob('a'),
  () => btoa('€'),
  () => new Blob('a'),
);
reportAsync(
  () => new Blob(['é', Uint8Array.of(97), new Blob([1])], { type: 'A/b' }).text(),
  () => new Blob(['abcd']).slice(1, -1).bytes(),
  () => new File(['a'], 'f').arrayBuffer().then((memory) => memory.byteLength),
);
