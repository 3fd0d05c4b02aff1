import assert from 'node:assert/strict';
import { report } from '../src/index.js';
import { Stock } from '../src/stock.js';

describe('Stock', () => {
  it('adds up', async () => assert.equal(await report(sample), 'Éclair: 5\nTart: 1'));
  it('refuses nothing', () => assert.throws(() => new Stock().add('tart', 0), RangeError));
  it.skip('is skipped');
});
