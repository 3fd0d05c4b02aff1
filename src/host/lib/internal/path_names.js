// Taking a path apart, which is the same on every system once it is known where the root ends and what separates names.
'use strict';

const validate = () => require('internal/validate');

function checkString(value, name) {
  if (typeof value !== 'string') validate().validateString(value, name);
}

// `rootLength(path)` counts the root with its separator. `lastSeparator(path, from)` is like lastIndexOf.
function nameFunctions(sep, rootLength, lastSeparator) {
  function endOfLastName(path, root) {
    let end = path.length;
    while (end > root && (path[end - 1] === '/' || path[end - 1] === sep)) end--;
    return end;
  }

  function startOfName(path, root, end) {
    const start = end > root ? lastSeparator(path, end - 1) + 1 : end;
    return start > root ? start : root;
  }

  function extensionOf(name) {
    const dot = name.lastIndexOf('.');
    return dot <= 0 || name === '..' ? '' : name.slice(dot);
  }

  // A UNC root's share counts as a name here, but a drive does not.
  function lastName(path) {
    const root = sep !== '/' && /^[a-z]:/i.test(path) ? 2 : 0;
    const end = endOfLastName(path, root);
    return path.slice(startOfName(path, root, end), end);
  }

  function dirname(path) {
    checkString(path, 'path');
    const root = rootLength(path);
    const end = endOfLastName(path, root);
    const start = end > root ? startOfName(path, root, end) : root;
    if (start === root) return root === 0 ? '.' : path.slice(0, root);
    return sep === '/' && root === 1 && start === 2 ? '//' : path.slice(0, start - 1);
  }

  function basename(path, suffix) {
    if (suffix !== undefined) checkString(suffix, 'suffix');
    checkString(path, 'path');
    if (suffix === path) return '';
    const name = lastName(path);
    return suffix && name.length > suffix.length && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
  }

  function extname(path) {
    checkString(path, 'path');
    return extensionOf(lastName(path));
  }

  function parse(path) {
    checkString(path, 'path');
    const root = rootLength(path);
    const end = endOfLastName(path, root);
    const start = end > root ? startOfName(path, root, end) : root;
    const base = path.slice(start, end);
    const ext = extensionOf(base);
    const dir = path.slice(0, start > root ? start - 1 : root);
    return { root: path.slice(0, root), dir, base, ext, name: base.slice(0, base.length - ext.length) };
  }

  function format(pathObject) {
    validate().validateObject(pathObject, 'pathObject');
    const { root, name, ext } = pathObject;
    const dir = pathObject.dir || root;
    const base = pathObject.base || `${name || ''}${ext && ext[0] !== '.' ? '.' : ''}${ext || ''}`;
    if (!dir) return base;
    return dir === root ? `${dir}${base}` : `${dir}${sep}${base}`;
  }

  function matchesGlob(path, pattern) {
    checkString(path, 'path');
    checkString(pattern, 'pattern');
    return require('internal/glob').matchesGlob(path.replaceAll(sep, '/'), pattern.replaceAll('\\', '/'));
  }

  return { dirname, basename, extname, format, parse, matchesGlob };
}

module.exports = { checkString, nameFunctions };
