// fs.watch, on inotify, and fs.watchFile, which polls.
'use strict';

const handles = binding('handles');
const EventEmitter = require('events');
const { join, resolve } = require('path');
const { setInterval, clearInterval } = require('timers');
const { Buffer } = require('internal/buffer');
const { uvException } = require('internal/errors');
const { ENOENT, getBoolean, getOptions, getPath } = require('internal/fs/arguments');
const { DIRECTORY, emptyStats, readStats } = require('internal/fs/stats');
const { validateFunction, validateUint32 } = require('internal/validate');

function watchFailure(status, path) {
  return Object.assign(uvException(status, 'watch', path), { filename: `${path}` });
}

function ignoring(ignore) {
  const tests = [ignore ?? []].flat().map((rule) => {
    if (typeof rule === 'function') return rule;
    if (typeof rule !== 'string') return (name) => rule.test(name);
    const matches = require('internal/glob').matcher(rule);
    return rule.includes('/') ? matches : (name) => matches(name.slice(name.lastIndexOf('/') + 1));
  });
  return (name) => tests.some((test) => test(name));
}

class FSWatcher extends EventEmitter {
  #handles = new Map(); // By path from the root. inotify watches one directory, so a tree takes many.
  #root;
  #encoding;
  #isIgnored;
  #isRecursive;
  #isReferenced;

  constructor(root, options) {
    super();
    this.#root = root;
    this.#encoding = options.encoding || 'utf8';
    this.#isIgnored = ignoring(options.ignore);
    this.#isRecursive = getBoolean(options.recursive ?? undefined, 'options.recursive');
    this.#isReferenced = getBoolean(options.persistent ?? undefined, 'options.persistent', true);
    try {
      this.#add('', false);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  #pathOf(relative) {
    return relative === '' ? this.#root : join(`${this.#root}`, relative);
  }

  // What a new directory already holds was made before it could be watched, so that is reported here.
  #add(directory, isNew) {
    const path = this.#pathOf(directory);
    const handle = handles.watch(path, (status, isRenaming, name) => this.#notice(directory, status, isRenaming, name));
    if (handle === ENOENT && directory !== '') return;
    if (typeof handle === 'number') throw watchFailure(handle, path);
    this.#handles.set(directory, handle);
    handles.setReferenced(handle, this.#isReferenced);
    const list = this.#isRecursive ? binding('fs').readdir(path, undefined, true) : [];
    for (let i = 0; i < list.length && this.#handles.has(directory); i += 2) {
      const child = join(directory, list[i]);
      if (isNew) this.#report('rename', Buffer.from(child));
      if (list[i + 1] === DIRECTORY && this.#handles.has(directory) && !this.#isIgnored(child)) this.#add(child, isNew);
    }
  }

  #drop(isDropped) {
    for (const [directory, handle] of this.#handles) {
      if (!isDropped(directory)) continue;
      handles.close(handle);
      this.#handles.delete(directory);
    }
  }

  #report(type, name) {
    if (!this.#isIgnored(`${name}`))
      this.emit('change', type, this.#encoding === 'buffer' ? name : name.toString(this.#encoding));
  }

  #fail(error) {
    this.#drop(() => true);
    this.emit('error', error);
  }

  #notice(directory, status, isRenaming, latin1Name) {
    if (status < 0) return this.#fail(watchFailure(status, this.#pathOf(directory)));
    // A directory that goes is reported by its parent.
    if (directory !== '' && readStats(this.#pathOf(directory), false) === ENOENT && directory.endsWith(latin1Name))
      return;
    const name = Buffer.concat([Buffer.from(directory && `${directory}/`), Buffer.from(latin1Name, 'latin1')]);
    this.#report(isRenaming ? 'rename' : 'change', name);
    if (!this.#isRecursive || !isRenaming || this.#handles.size === 0) return;
    const child = `${name}`;
    if (this.#handles.has(child)) this.#drop((other) => other === child || other.startsWith(`${child}/`));
    try {
      if (readStats(this.#pathOf(child), false).isDirectory?.() && !this.#isIgnored(child)) this.#add(child, true);
    } catch (error) {
      if (error.syscall !== 'watch') throw error;
      this.#fail(error);
    }
  }

  #setReferenced(isReferenced) {
    this.#isReferenced = isReferenced;
    for (const handle of this.#handles.values()) handles.setReferenced(handle, isReferenced);
    return this;
  }

  ref() {
    return this.#setReferenced(true);
  }

  unref() {
    return this.#setReferenced(false);
  }

  close() {
    if (this.#handles.size === 0) return;
    this.#drop(() => true);
    process.nextTick(() => this.emit('close'));
  }
}

function watch(path, options, listener) {
  if (typeof options === 'function') listener = options;
  options = getOptions(options);
  const watcher = new FSWatcher(getPath(path, 'filename'), options);
  if (listener) watcher.on('change', listener);
  const { signal } = options;
  const close = () => watcher.close();
  if (signal?.aborted) process.nextTick(close);
  signal?.addEventListener('abort', close);
  if (signal) watcher.once('close', () => signal.removeEventListener('abort', close));
  return watcher;
}

async function* watchEvents(path, options) {
  const { signal, ...rest } = getOptions(options);
  const watcher = watch(path, rest);
  try {
    for await (const [eventType, filename] of EventEmitter.on(watcher, 'change', { signal })) {
      yield { __proto__: null, eventType, filename };
    }
  } finally {
    watcher.close();
  }
}

const COMPARED = ['ctimeMs', 'mtimeMs', 'birthtimeMs', 'size', 'mode', 'uid', 'gid', 'ino', 'dev'];

class StatWatcher extends EventEmitter {
  #timer;

  constructor(path, { bigint, interval = 5007, persistent = true }) {
    super();
    validateUint32(interval, 'interval');
    let seen = readStats(path, true, bigint);
    // Once the file has gone, this is still the last that was known of it.
    let known = typeof seen === 'number' ? emptyStats(bigint) : seen;
    if (typeof seen === 'number') require('internal/completions')(() => this.emit('change', known, known));
    this.#timer = setInterval(() => {
      const before = seen;
      seen = readStats(path, true, bigint);
      const isMissing = typeof seen === 'number';
      if (isMissing ? seen === before : COMPARED.every((name) => seen[name] === before[name])) return;
      const previous = known;
      if (!isMissing) known = seen;
      this.emit('change', isMissing ? emptyStats(bigint) : seen, previous);
    }, interval);
    if (!persistent) this.unref();
  }

  ref() {
    this.#timer.ref();
    return this;
  }

  unref() {
    this.#timer.unref();
    return this;
  }

  stop() {
    clearInterval(this.#timer);
    process.nextTick(() => this.emit('stop'));
  }
}

const polled = new Map();

function watchFile(path, options, listener) {
  path = resolve(`${getPath(path)}`);
  if (typeof options !== 'object' || options === null) [options, listener] = [{}, options];
  validateFunction(listener, 'listener');
  if (!polled.has(path)) polled.set(path, new StatWatcher(path, options));
  return polled.get(path).on('change', listener);
}

function unwatchFile(path, listener) {
  path = resolve(`${getPath(path)}`);
  const watcher = polled.get(path);
  if (watcher === undefined) return;
  if (typeof listener === 'function') watcher.off('change', listener);
  else watcher.removeAllListeners('change');
  if (watcher.listenerCount('change') > 0) return;
  watcher.stop();
  polled.delete(path);
}

module.exports = { unwatchFile, watch, watchEvents, watchFile };
