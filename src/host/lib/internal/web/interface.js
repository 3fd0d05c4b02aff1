// What Web IDL asks of every class that the web's standards define.
'use strict';

// Its members are enumerable, it has a tag, and it and its prototype both have its constants.
exports.defineInterface = (Class, constants = {}) => {
  for (const holder of [Class.prototype, Class]) {
    for (const name of Object.getOwnPropertyNames(holder)) {
      const isOwnPart = holder === Class ? ['length', 'name', 'prototype'].includes(name) : name === 'constructor';
      if (!isOwnPart) Object.defineProperty(holder, name, { enumerable: true });
    }
    for (const name in constants) Object.defineProperty(holder, name, { value: constants[name], enumerable: true });
  }
  Object.defineProperty(Class.prototype, Symbol.toStringTag, { value: Class.name, configurable: true });
};

exports.requireArguments = (count, ...names) => {
  if (count < names.length) throw require('internal/errors').ERR_MISSING_ARGS(...names);
};

// Only the library knows `kPrivate`, and passes it to the constructors that programs may not call.
exports.kPrivate = Symbol('private');
exports.requirePrivate = (key) => {
  if (key !== exports.kPrivate) throw require('internal/errors').ERR_ILLEGAL_CONSTRUCTOR();
};

exports.kInspect = Symbol.for('nodejs.util.inspect.custom');
exports.inspectAs = (object, fields, depth, options) =>
  require('internal/inspect').inspectAs(object.constructor.name, fields, depth, options);
