// https://webidl.spec.whatwg.org/#idl-DOMException
'use strict';

const { defineInterface } = require('internal/web/interface');

// In the order of their codes, from 1. Three codes have a constant but no name.
const LEGACY =
  `IndexSize DomstringSize HierarchyRequest WrongDocument InvalidCharacter NoDataAllowed NoModificationAllowed
  NotFound NotSupported InUseAttribute InvalidState Syntax InvalidModification Namespace InvalidAccess Validation
  TypeMismatch Security Network Abort URLMismatch QuotaExceeded Timeout InvalidNodeType DataClone`.split(/\s+/);
const NAMELESS = [2, 6, 16];

class DOMException extends Error {
  #name;
  #message;

  constructor(message = '', options = 'Error') {
    const hasOptions = typeof options === 'object' && options !== null;
    super(undefined, hasOptions ? options : undefined);
    this.#message = `${message}`;
    this.#name = `${hasOptions ? (options.name ?? 'Error') : options}`;
  }

  get name() {
    return this.#name;
  }

  get message() {
    return this.#message;
  }

  get code() {
    const code = LEGACY.findIndex((stem) => `${stem}Error` === this.#name) + 1;
    return NAMELESS.includes(code) ? 0 : code;
  }
}

const constantOf = (stem) =>
  `${stem
    .replace('InUse', 'Inuse')
    .replace(/\B(?=[A-Z][a-z])/g, '_')
    .toUpperCase()}_ERR`;
defineInterface(DOMException, Object.fromEntries(LEGACY.map((stem, i) => [constantOf(stem), i + 1])));

exports.DOMException = DOMException;
