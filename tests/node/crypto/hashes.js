const crypto = require('crypto');
const { report, reportAsync, reportCodes } = require('../fixtures/outcomes');

const names = ['md5', 'ripemd160', 'SHA1', 'sha224', 'sha-256', 'RSA-SHA384', 'sha512', 'sha512-224', 'SHA-512/256', 'sha3-224', 'sha3-256', 'sha3-384', 'sha3-512', 'sm3'];
for (const name of names) {
  const hash = crypto.createHash(name).update('é'.repeat(200)).update('ff00', 'hex').update(Uint16Array.of(1));
  console.log(name, hash.digest('base64url'), crypto.createHmac(name, 'k'.repeat(200)).update('a').digest().toString('hex', 0, 8));
}

const finished = (hash) => (hash.digest(), hash);
report(
  () => ((hash) => [hash.copy().update('b').digest('hex'), hash.digest('latin1')])(crypto.createHash('md5').update('a')),
  () => [crypto.hash('sha1', ''), crypto.hash('md5', Buffer.of(1), 'buffer'), crypto.createHmac('md5', '').digest('hex')],
  () => crypto.createHash('none'),
  () => crypto.createHash('md5').update(1),
  () => finished(crypto.createHash('md5')).update('a'),
  () => finished(crypto.createHmac('md5', 'k')).digest('hex'),
  () => crypto.createHmac('none', 'k'),
  () => crypto.createHmac('md5'),
  () => crypto.hash('md5', 'a', 'utf7'),
  () => [crypto.pbkdf2Sync('pé', 'salt', 3, 45, 'sha1').toString('hex'), crypto.pbkdf2Sync('', '', 1, 2, 'sha512')],
  () => crypto.pbkdf2Sync('a', 'b', 0, 1, 'md5'),
  () => [crypto.timingSafeEqual(Buffer.of(1), Buffer.of(1)), crypto.timingSafeEqual(Buffer.of(1), Buffer.of(2))],
  () => crypto.timingSafeEqual(Buffer.of(1), Buffer.of()),
  () => crypto.getHashes().includes('sha256'),
);
reportCodes(() => crypto.timingSafeEqual('a', 'a'), () => crypto.createHash('md5', { outputLength: 3 }));
reportAsync(
  () => new Promise((resolve) => crypto.pbkdf2('a', 'b', 100, 8, 'sha256', (...results) => resolve(results))),
  () => globalThis.crypto.subtle.digest({ name: 'SHA-1' }, Buffer.from('a')).then((digest) => Buffer.from(digest).toString('hex')),
  () => crypto.subtle.digest('MD5', Buffer.of()),
  () => ((hash) => (hash.setEncoding('hex'), hash.end('a'), hash.read()))(crypto.createHash('md5')),
  () => require('stream').Readable.from(['a', 'b']).pipe(crypto.createHmac('sha1', 'k')).toArray(),
  () => crypto.createHash('md5') instanceof require('stream').Transform,
);
