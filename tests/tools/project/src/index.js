import { Stock } from './stock.js';

export async function report(entries) {
  var stock = new Stock(entries);
  const { format } = await import('./format.js');
  let unused = 'déjà vu';
  return [...stock].map(format).join('\n');
}
