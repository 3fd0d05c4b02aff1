'use strict';
const url = require('url');
const attempt = (action) => { try { console.log(action()); } catch (error) { console.log(error.name, error.code, error.message); } };
console.log(new URL('https://us%20er:p@ss@EXAMPLE.com:8080/a/../b c?q=1&r=é#h'));
const inputs = ['', '#f', '?q', 'x', '../..', './x/.', '/y/%2E%2e/z', '//other', '///other', '\\\\other\\p', 'http:x', 'https:x', 'http://', ' \thttp://a\n.b:80 ', 'http://a:65536', 'http://a:', 'http://@a', 'http://u@', 'http://0x7f.1', 'http://1.2.3.256', 'http://1.2.3.4.', 'http://09', 'http://a.1', 'http://[0:0::ffff:1.2.3.4]', 'http://[1:0:0:2:0:0:0:3]:1', 'http://[::1', 'http://Bücher.example', 'http://faß.de', 'http://%41%zz', 'http://\u00ad', 'file:', 'file:c|/x', 'file://localhost/C:/../..', 'file://host', 'file:/..//a', 'C|', '/D:', 'a:b c ?d', 'a://H/../p', 'a:/.//p', 'a://h:1', 'a://:1', 'mailto:x#y z', 'blob:https://a.b/c', "/^`{}'\"<>|?'`\"#`'\ud800"];
for (const base of ['http://u:p@h:1/a/b?c#d', 'file:///C:/a/b', 'x://h/a', 'x:opaque', undefined]) console.log(inputs.map((input) => URL.parse(input, base)?.href ?? '-').join(' '));
console.log(inputs.map((input) => URL.parse(input)?.origin).join());
const changes = { protocol: ['https', 'file:', 'y', '1'], username: ['a:@', ''], password: ['é', ''], host: ['x:443/y', 'x:', ':1', '', '[::1]:2', 'x:99999'], hostname: ['X?y', 'x:1', ''], port: ['80', '443x', 'x', '', '70000'], pathname: ['', 'a?b#', '//a', '\\a/..'], search: ['', '?', '??a #'], hash: ['', '#', '##a b'] };
for (const start of ['http://u:p@h:443/a?b#c', 'file:///a', 'x://h', 'x:/a', 'x:a b']) {
  for (const part in changes) console.log(part, changes[part].map((value) => Object.assign(new URL(start), { [part]: value }).href).join(' '));
}
attempt(() => new URL('nope'));
attempt(() => new URL());
attempt(() => Object.assign(new URL('a:b'), { href: '' }));
console.log(URL.canParse('a', 'b'), JSON.stringify(new URL('a:b')), `${new URL('a:b')[Symbol.toStringTag]}`, url.URL === URL);

const linked = new URL('http://h/?b=1&a=%zz+%C3%A9%ff&b=2&&c#x');
const params = linked.searchParams;
console.log(params, params.getAll('b'), params.get('z'), params.has('b', '3'), params.size, params.keys());
params.append("é ~'", '*-._'), params.set('b', '3'), params.delete('c'), params.sort();
console.log(linked.hash, linked.href);
linked.search = 'n=1';
console.log([...params], (params.delete('n'), linked.href));
for (const init of [{ a: [1, 2] }, [['a', 1]], new Map([['a', 1]]), params, '?a', null, [['a']]]) attempt(() => `${new URLSearchParams(init)}`);

for (const path of ['/a b/é%#?\\\n~[]/', '/a/../b', '/']) console.log(url.pathToFileURL(path).href, JSON.stringify(url.fileURLToPath(url.pathToFileURL(path))));
for (const input of ['file:///a/b.js', 'file:///a/../b', 'file://host/a', 'file:///a%2Fb', 'http://a', 'x', 1]) attempt(() => url.fileURLToPath(input));
console.log(url.fileURLToPath('file:///C:/a%20b', { windows: true }), url.pathToFileURL('C:\\a b', { windows: true }).href, url.pathToFileURL('\\\\host\\share\\a', { windows: true }).href);
console.log(url.domainToASCII('español.com'), url.domainToUnicode('xn--fiq228c.com'), url.domainToASCII('a b'));
console.log(url.format(new URL('http://a:b@測試.com/?c#d'), { unicode: true, auth: false, fragment: false }), url.urlToHttpOptions(new URL('http://a:b@[::1]:2/c?d')));
