// https://nodejs.org/api/readline.html#class-readlineinterface
'use strict';

const { InterfaceConstructor, ask, askForPromise } = require('internal/readline/interface');

function Interface(...args) {
  if (!(this instanceof Interface)) return new Interface(...args);
  InterfaceConstructor.apply(this, args);
}
Object.setPrototypeOf(Interface, InterfaceConstructor);

Object.assign(Object.setPrototypeOf(Interface.prototype, InterfaceConstructor.prototype), {
  question(query, options, callback) {
    if (typeof options === 'function') ask(this, query, undefined, options);
    else if (typeof callback === 'function') ask(this, query, options?.signal, callback);
  },

  _complete(text, callback) {
    if (this.completer.length === 2) this.completer(text, callback);
    else callback(null, this.completer(text));
  },
});
Interface.prototype.question[Symbol.for('nodejs.util.promisify.custom')] = askForPromise;

exports.Interface = Interface;
