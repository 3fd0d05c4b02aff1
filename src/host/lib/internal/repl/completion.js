// What Tab offers. It looks into objects, but calls no function, getter or trap of the user's.
'use strict';

const fs = require('fs');
const { builtinModules } = require('module');
const { types } = require('util');
const vm = require('vm');

const KEYWORDS = `async await break case catch class const continue debugger default delete do else export extends false
  finally for function if import in instanceof let new null of return static super switch this throw true try typeof var
  void while with yield`.split(/\s+/);

const NAME = String.raw`[\p{ID_Start}$_][\p{ID_Continue}$]*`;
const STEP = String.raw`\??\.(${NAME})|\[(\d+)\]|\[['"]([^'"\\]*)['"]\]`;
const LITERAL = String.raw`'[^']*'|"[^"]*"|\[[^[\]]*\]`;
// A name or a literal, steps from it, a dot, and the start of a name.
const MEMBER = new RegExp(
  String.raw`(?<![\p{ID_Continue}$.)\]])(?<root>${NAME}|${LITERAL})(?<steps>(?:${STEP})*)\??\.(?<start>${NAME})?$`,
  'u',
);
const VARIABLE = new RegExp(String.raw`(?<![\p{ID_Continue}$]|(?<!\.\.)\.)(${NAME})?$`, 'u');
const WHOLE_NAME = new RegExp(`^${NAME}$`, 'u');
const MAX_LISTED_ELEMENTS = 10000;

function* chainOf(value) {
  let object = value === null || value === undefined ? null : Object(value);
  for (; object !== null && !types.isProxy(object); object = Object.getPrototypeOf(object)) yield object;
}

function isLongList(object) {
  const isList = Array.isArray(object) || types.isTypedArray(object) || types.isStringObject(object);
  return isList && object.length > MAX_LISTED_ELEMENTS;
}

function propertyNames(value) {
  const objects = [...chainOf(value)].filter((object) => !isLongList(object));
  return objects.flatMap((object) => Object.getOwnPropertyNames(object)).filter((name) => WHOLE_NAME.test(name));
}

function peek(value, key) {
  for (const object of chainOf(value)) {
    const property = Object.getOwnPropertyDescriptor(object, key);
    if (property !== undefined) return property.value;
  }
  return undefined;
}

function variable(session, name) {
  try {
    return session.run(new vm.Script(name));
  } catch {
    return undefined;
  }
}

function resolve(session, root, steps) {
  if (KEYWORDS.includes(root) && root !== 'this') return undefined;
  let value = WHOLE_NAME.test(root) ? variable(session, root) : root.startsWith('[') ? [] : '';
  // A built-in module makes some of its exports with getters.
  let isModule = builtinModules.includes(root) && value === require(root);
  for (const [, name, index, text] of steps.matchAll(new RegExp(STEP, 'gu'))) {
    const key = name ?? index ?? text;
    value = isModule ? value[key] : peek(value, key);
    isModule = false;
  }
  return value;
}

function entriesOf(folder) {
  try {
    const entries = fs.readdirSync(folder || '.', { withFileTypes: true });
    return entries.map((entry) => folder + entry.name + (entry.isDirectory() ? '/' : ''));
  } catch {
    return [];
  }
}

const filesLike = (path) => entriesOf(path.slice(0, path.lastIndexOf('/') + 1));

function modulesLike(request) {
  if (/^[./]/.test(request)) return filesLike(request);
  const packages = filesLike(`node_modules/${request}`).map((path) => path.slice('node_modules/'.length));
  const builtins = builtinModules.flatMap((name) => (name.startsWith('node:') ? name : [name, `node:${name}`]));
  return [
    ...builtins,
    ...packages.filter((name) => !name.startsWith('.')).map((name) => name.replace(/(?<=^[^@].*)\/$/, '')),
  ];
}

const offer = (candidates, start) => [[...new Set(candidates.filter((each) => each.startsWith(start)))].sort(), start];

// Gives what readline wants: the candidates, and the end of the line that each would replace.
module.exports = function complete(line, session, commands) {
  let found;
  if ((found = /^\s*(\.[a-z]*)$/i.exec(line)))
    return offer(
      commands.map((name) => `.${name}`),
      found[1],
    );
  if ((found = /^\s*\.(?:load|save)\s+(.*)$/.exec(line))) return offer(filesLike(found[1]), found[1]);
  if ((found = /\b(?:require|import)\s*\(\s*['"`]([^'"`]*)$/.exec(line))) return offer(modulesLike(found[1]), found[1]);
  if ((found = MEMBER.exec(line))) {
    const { root, steps, start = '' } = found.groups;
    const head = found[0].slice(0, found[0].length - start.length);
    return offer(
      propertyNames(resolve(session, root, steps)).map((name) => head + name),
      found[0],
    );
  }
  if (!(found = VARIABLE.exec(line))) return [[], line];
  const names = [
    ...propertyNames(variable(session, 'globalThis')),
    ...propertyNames(session.context),
    ...session.lexicalNames,
  ];
  return offer(found[0] === '' ? names : [...names, ...KEYWORDS], found[0]);
};
