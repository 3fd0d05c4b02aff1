// Why a module cannot be loaded. Each function gives the error.
'use strict';

const coded = (Class, code, message) => require('internal/errors').codedError(Class, code, message);

// Programs probe for optional packages, so this one is cheap: its stack is not worded until it is read.
const notFound = (message, details) => Object.assign(new Error(message), { code: 'MODULE_NOT_FOUND' }, details);

exports.requireNotFound = (request, parent) => {
  const modules = new Set();
  for (let module = parent; module && !modules.has(module); module = module.parent) modules.add(module);
  const requireStack = [...modules].map((module) => module.filename || module.id);
  const from = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
  return notFound(`Cannot find module '${request}'${from}`, { requireStack });
};

exports.mappedFileNotFound = (file, path) => notFound(`Cannot find module '${file}'`, { path });

exports.mainNotFound = (file, path, requestPath) =>
  notFound(`Cannot find module '${file}'. Please verify that the package.json has a valid "main" entry`, {
    path,
    requestPath,
  });

exports.importNotFound = (path, url, importer, isFolder) => {
  const [code, message] = isFolder
    ? ['ERR_UNSUPPORTED_DIR_IMPORT', `Directory import '${path}' is not supported resolving ES modules`]
    : ['ERR_MODULE_NOT_FOUND', `Cannot find module '${path}'`];
  return Object.assign(coded(Error, code, `${message} imported from ${importer}`), { url });
};

exports.unknownBuiltin = (name) => coded(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${name}`);

exports.unknownScheme = (url) =>
  coded(
    Error,
    'ERR_UNSUPPORTED_ESM_URL_SCHEME',
    'Only URLs with a scheme in: file, data, and node are supported by the default ESM loader. ' +
      `Received protocol '${url.slice(0, url.indexOf(':') + 1)}'`,
  );

exports.wrongImportType = (url, type) => {
  if (type === '') {
    return coded(
      TypeError,
      'ERR_IMPORT_ATTRIBUTE_MISSING',
      `Module "${url}" needs an import attribute of "type: json"`,
    );
  }
  if (type === 'json') {
    return coded(TypeError, 'ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE', `Module "${url}" is not of type "json"`);
  }
  const message = `Import attribute "type" with value "${type}" is not supported in ${url}`;
  return coded(TypeError, 'ERR_IMPORT_ATTRIBUTE_UNSUPPORTED', message);
};

exports.refuseIfForeign = (path) => {
  const kind = /\.[cm]?ts$/.test(path) ? 'TypeScript files' : path.endsWith('.wasm') ? 'WebAssembly' : undefined;
  if (kind !== undefined) throw require('internal/unsupported').refusal(`${kind}, such as ${path}`);
};

exports.unknownExtension = (path) => {
  exports.refuseIfForeign(path);
  if (path.endsWith('.node')) require('process').dlopen({}, path);
  const message = `Unknown file extension "${path.slice(path.lastIndexOf('.'))}" for ${path}`;
  return coded(TypeError, 'ERR_UNKNOWN_FILE_EXTENSION', message);
};

exports.requireOfAsyncModule = (path) =>
  coded(
    Error,
    'ERR_REQUIRE_ASYNC_MODULE',
    `require() cannot be used on an ESM graph with top-level await. Use import() instead.\n  Requiring ${path}`,
  );

exports.requireInCycle = (path) =>
  coded(Error, 'ERR_REQUIRE_CYCLE_MODULE', `Cannot require() ES Module ${path} in a cycle.`);
