// What a program may change about util.inspect. The work is done in C++: see host/inspect.h.
'use strict';

const native = binding('util');

const defaultOptions = Object.seal({
  showHidden: false,
  depth: 2,
  colors: false,
  customInspect: true,
  showProxy: false,
  maxArrayLength: 100,
  maxStringLength: 10000,
  breakLength: 80,
  compact: 3,
  sorted: false,
  getters: false,
  numericSeparator: false,
});

function inspect(value, options, depth, colors) {
  if (typeof options === 'boolean' || depth !== undefined || colors !== undefined) {
    options = {
      ...(depth !== undefined && { depth }),
      ...(colors !== undefined && { colors }),
      ...(typeof options === 'boolean' ? { showHidden: options } : options),
    };
  }
  return native.inspect(value, options);
}

function paint(text, styleName) {
  const style = inspect.styles[styleName];
  if (typeof style === 'function') return style(text);
  const codes = style === undefined ? undefined : inspect.colors[style];
  return codes === undefined ? text : `\x1b[${codes[0]}m${text}\x1b[${codes[1]}m`;
}

// Dims the frames of built-in modules and the working directory, and underlines the names of packages.
function paintFrames(frames) {
  const cwd = process.cwd().replace(/\/?$/, '/');
  return frames.replace(/.+/g, (line) => {
    if (/^ {4}at (?:[^/(]+ \()?node:/.test(line)) return paint(line, 'undefined');
    const marked = line.replace(/(?<=node_modules\/)(?:@[^/]+\/)?[^/]+/g, (name) => paint(name, 'module'));
    const here = new RegExp(`(\\(?)((?:file://)?${RegExp.escape(cwd)})(.*?)(\\)?)$`);
    return marked.replace(here, (all, open, directory, rest, close) => {
      const dim = (text) => text && paint(text, 'undefined');
      return dim(open + directory) + rest + dim(close);
    });
  });
}

function highlightRegExp(text) {
  return require('internal/util/colors').highlightRegExp(text, highlightRegExp.colors);
}
highlightRegExp.colors = ['green', 'red', 'yellow', 'cyan', 'magenta'];

inspect.custom = Symbol.for('nodejs.util.inspect.custom');
require('internal/lazy').defineLazily(inspect, 'internal/util/colors', ['colors']);
inspect.styles = {
  __proto__: null,
  special: 'cyan',
  number: 'yellow',
  bigint: 'yellow',
  boolean: 'yellow',
  undefined: 'grey',
  null: 'bold',
  string: 'green',
  symbol: 'green',
  date: 'magenta',
  regexp: highlightRegExp,
  module: 'underline',
};
Object.defineProperty(inspect, 'defaultOptions', {
  get: () => defaultOptions,
  set(options) {
    require('internal/validate').validateObject(options, 'options');
    Object.assign(defaultOptions, options);
  },
});

// For a custom inspector: "Name { ...fields }".
function inspectAs(name, fields, depth, options) {
  if (depth !== null && depth < 0) return options.stylize(`[${name}]`, 'special');
  const Class = { [name]: class {} }[name];
  return inspect(Object.assign(new Class(), fields), { ...options, depth });
}

module.exports = { defaultOptions, inspect, inspectAs, leavePlain: (text) => text, paint, paintFrames };
native.registerInspect(module.exports);
