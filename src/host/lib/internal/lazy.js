// Exports that cost nothing until they are read, and can be assigned like any other.
'use strict';

function defineLazy(target, name, compute) {
  let value;
  Object.defineProperty(target, name, {
    enumerable: true,
    configurable: true,
    get: () => (value ??= compute()),
    // The accessor may have been inherited or copied, as graceful-fs copies `fs`.
    set(replacement) {
      Object.defineProperty(this, name, { value: replacement, writable: true, enumerable: true, configurable: true });
    },
  });
}

function defineLazily(target, moduleName, names) {
  for (const name of names) defineLazy(target, name, () => require(moduleName)[name]);
}

module.exports = { defineLazily, defineLazy };
