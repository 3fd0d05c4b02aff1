'use strict';
const assert = require('assert');
function show(action) {
  try {
    action();
    console.log('passed');
  } catch (error) {
    console.log(error.name, error.code, error.operator, error.generatedMessage, JSON.stringify(error.message));
  }
}
const count = (length) => Array.from({ length }, (_, i) => i);
const pairs = [[1, 2], ['a', 'b'], [0, -0], ['the quick fox', 'the quiet fox'], ['a\nb\nc', 'a\nx\nc'], [123456789, 123456780], [{}, {}], [() => {}, () => {}],
  [{ a: 1 }, { a: 2 }], [{ a: 1 }, { a: 1, b: 2 }], [[1, 2, 3], [1, 3]], [count(20), count(20).with(15, 'x')], [count(7), count(7).with(6, 'x')], [count(6), count(6).with(5, 'x')], [count(5), count(5).with(4, 'x')], [count(20), count(20).with(0, 'x')], [null, {}], [Symbol('a'), Symbol('a')], ['x'.repeat(90), 'y']];
for (const [actual, expected] of pairs) show(() => assert.strictEqual(actual, expected)), show(() => assert.deepStrictEqual(actual, expected));
for (const value of [1, 'a long string here', { a: 1 }, {}, count(60)]) {
  for (const name of ['notStrictEqual', 'notDeepStrictEqual', 'notEqual', 'notDeepEqual']) if (value.length !== 60 || name.includes('Strict')) show(() => assert[name](value, value));
}
show(() => assert.equal(1, 2));
show(() => assert.equal(NaN, NaN));
show(() => assert.deepEqual({ a: 1 }, { a: 2 }));
show(() => assert.deepEqual([Symbol()], [Symbol()]));
show(() => assert.partialDeepStrictEqual({ a: 1, c: 3 }, { a: 2 }));
show(() => assert.strictEqual(1, 2, 'mine'));
show(() => assert.deepStrictEqual([1], [2], 'mine'));
show(() => assert.equal(1, 2, 'mine %d', 5));
show(() => assert.equal(1, 2, (actual, expected) => `${actual}/${expected}`));
show(() => assert.equal(1, 2, new RangeError('own')));
show(() => assert.equal(1, 2, 7));
show(() => assert.equal(1));
show(() => assert(false));
show(() => assert.ok(count(1).length === ')'.length + 1));
show(() => assert.ok());
show(() => assert(0, 'why'));
show(() => assert.strict(null));
show(() => assert.fail());
show(() => assert.fail('why'));
show(() => assert.match('abc', /x/));
show(() => assert.match(1, /x/));
show(() => assert.match('a', 'a'));
show(() => assert.doesNotMatch('abc', /b/));
for (const value of [null, 0, new TypeError('bad'), new TypeError('')]) show(() => assert.ifError(value));
const boom = () => { throw Object.assign(new TypeError('boom'), { code: 5 }); };
for (const expected of [undefined, TypeError, RangeError, /boom/, /other/, { code: 5, message: /oo/ }, { code: 6, name: 'TypeError' }, { missing: undefined }, new TypeError('other'), () => true, function check() { return 1; }, 'boom', 'text', {}, 5]) show(() => assert.throws(boom, expected));
show(() => assert.throws(() => { throw 1; }, { a: 1 }));
show(() => assert.throws(() => { throw 1; }, TypeError));
show(() => assert.throws(() => {}));
show(() => assert.throws(() => {}, TypeError, 'why'));
show(() => assert.throws(1));
show(() => assert.doesNotThrow(boom));
show(() => assert.doesNotThrow(boom, TypeError, 'why'));
show(() => assert.doesNotThrow(boom, RangeError));
show(() => new assert.Assert({ skipPrototype: true }).deepStrictEqual(Object.create(null), {}));
show(() => new assert.Assert().equal(1, '1'));
show(() => new assert.Assert({ strict: false }).equal(1, '1'));
const error = new assert.AssertionError({ actual: { a: { b: 1 } }, expected: 'x', operator: '==' });
console.log(Object.keys(error), String(error), error.stack.split('\n')[0]);
error.stack = 'stack';
console.log(error, assert.strict.equal === assert.strictEqual, require('assert/strict') === assert.strict);
(async () => {
  for (const action of [() => assert.rejects(async () => {}), () => assert.rejects(async () => boom(), TypeError), () => assert.rejects(() => 1), () => assert.rejects(1), () => assert.rejects(boom), () => assert.doesNotReject(Promise.reject(new Error('no')))]) {
    await action().then(() => console.log('passed'), (failure) => show(() => { throw failure; }));
  }
})();
