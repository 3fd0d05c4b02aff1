// process.binding, which is deprecated. These are the parts of Node's insides that popular packages still reach for.
'use strict';

const { refusal } = require('internal/unsupported');

const makers = {
  __proto__: null,
  constants: () => ({ os: require('os').constants, fs: require('fs').constants, zlib: require('zlib').constants }),
  // Node has each module's source here. The library is kept only as bytecode.
  natives: () => Object.fromEntries(require('module').builtinModules.map((name) => [name.replace('node:', ''), ''])),
  spawn_sync: () => require('internal/child_process/blocking').launcher,
  util: () => ({ ...require('util/types') }),
  uv() {
    const util = require('util');
    const codes = Array.from(util.getSystemErrorMap(), ([number, [name]]) => [`UV_${name}`, number]);
    return {
      errname: util.getSystemErrorName,
      ...Object.fromEntries(codes),
      getErrorMap: util.getSystemErrorMap,
      getErrorMessage: util.getSystemErrorMessage,
    };
  },
};

const made = { __proto__: null };

module.exports = function binding(name) {
  if (!(name in makers)) throw refusal(`process.binding('${name}')`);
  return (made[name] ??= makers[name]());
};
