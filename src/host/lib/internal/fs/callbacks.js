// The work behind the asynchronous functions of `fs`. Each takes its arguments and then `done(error, ...results)`.
//
// Files and directories are dealt with at once (see internal/completions.js). What can wait on another process or on
// the disk without limit goes to a thread: pipes, terminals, devices, and flushing.
'use strict';

const native = binding('fs');
const complete = require('internal/completions');
const {
  checkAborted,
  getDescriptor,
  getFlags,
  getMode,
  getOptions,
  getPath,
  isDescriptor,
} = require('internal/fs/arguments');
const contents = require('internal/fs/contents');

const { sync } = contents;

// A wrong argument is thrown. Whatever else goes wrong is for the callback.
const isWrongArgument = (error) =>
  error?.code === undefined || /^ERR_(INVALID_|OUT_OF_RANGE|INCOMPATIBLE_)/.test(error.code);

function attempt(work, done) {
  let result;
  try {
    result = work();
  } catch (error) {
    if (isWrongArgument(error)) throw error;
    return complete(() => done(error));
  }
  complete(result === undefined ? () => done(null) : () => done(null, result));
}

// Turns a binding's result into a callback's arguments.
function reportTo(done, syscall, path) {
  return (status) =>
    status < 0 ? done(require('internal/errors').uvException(status, syscall, path)) : done(null, status);
}

function open(path, flags, mode, done) {
  path = getPath(path);
  if (native.mayWait(path)) native.openLater(path, getFlags(flags), getMode(mode, 0o666), reportTo(done, 'open', path));
  else attempt(() => sync.openSync(path, flags, mode), done);
}

function read(fd, buffer, offset, length, position, done) {
  getDescriptor(fd);
  const range = contents.parseRead(buffer, offset, length, position);
  const report = reportTo((error, count = 0) => done(error, count, buffer), 'read');
  if (range.start === range.end) return complete(() => report(0));
  if (native.mayWait(fd)) return native.readLater(fd, buffer, range.start, range.end, range.position, report);
  const status = native.read(fd, buffer, range.start, range.end, range.position);
  complete(() => report(status));
}

// Writes that may wait go out one at a time for each descriptor, or threads would change their order.
const waitingWrites = new Map();

function writeInTurn(fd, data, encoding, position, isAllOrNothing, report) {
  const start = () =>
    native.writeLater(fd, data, encoding, position, isAllOrNothing, (status) => {
      const next = waitingWrites.get(fd).shift();
      if (next === undefined) waitingWrites.delete(fd);
      else next();
      report(status);
    });
  if (waitingWrites.has(fd)) return void waitingWrites.get(fd).push(start);
  waitingWrites.set(fd, []);
  start();
}

function write(fd, data, offset, length, position, done) {
  getDescriptor(fd);
  const request = contents.parseWrite(data, offset, length, position);
  const report = reportTo((error, count = 0) => done(error, count, data), 'write');
  // Standard output keeps its order with process.stdout, which does not wait for a thread.
  if (fd > 2 && native.mayWait(fd))
    return writeInTurn(fd, request.data, request.encoding, request.position, false, report);
  const status = native.write(fd, request.data, request.encoding, request.position, false);
  complete(() => report(status));
}

function readv(fd, views, position, done) {
  const whole = contents.gather(views);
  read(fd, whole, 0, whole.length, contents.writePosition(position), (error, count) => {
    done(error, contents.scatter(whole, count, views), views);
  });
}

function writev(fd, views, position, done) {
  write(fd, contents.gather(views), 0, undefined, position, (error, count) => done(error, count, views));
}

// Calls `use(fd, finish)` with the file open.
function withOpenFile(file, flags, mode, use, done) {
  if (isDescriptor(file)) return use(file, done);
  open(file, flags, mode, (error, fd) => {
    if (error) return done(error);
    use(fd, (...outcome) => {
      native.close(fd);
      done(...outcome);
    });
  });
}

function readUntilEnd(fd, { encoding, signal }, done) {
  const { Buffer } = require('internal/buffer');
  const room = Buffer.allocUnsafeSlow(64 * 1024);
  const chunks = [];
  (function more() {
    read(fd, room, 0, room.length, -1, (error, count) => {
      if (error) return done(error);
      if (count > 0) chunks.push(Buffer.from(room.subarray(0, count)));
      if (count > 0 && !signal?.aborted) return more();
      attempt(() => {
        checkAborted(signal);
        return encoding ? Buffer.concat(chunks).toString(encoding) : Buffer.concat(chunks);
      }, done);
    });
  })();
}

// A signal that is aborted before the callback's turn still counts.
function unlessAborted(signal, done) {
  if (signal === undefined) return done;
  return (...outcome) => (signal.aborted ? attempt(() => checkAborted(signal), done) : done(...outcome));
}

function readFile(file, options, done) {
  options = getOptions(options);
  if (!isDescriptor(file)) file = getPath(file);
  if (native.mayWait(file))
    return withOpenFile(file, options.flag, 0o666, (fd, finish) => readUntilEnd(fd, options, finish), done);
  attempt(
    () => checkAborted(options.signal) ?? contents.readWhole(file, options, true),
    unlessAborted(options.signal, done),
  );
}

function writeWhole(file, data, options, defaultFlag, done) {
  const request = contents.parseWriteFile(data, options, defaultFlag);
  if (!isDescriptor(file)) file = getPath(file);
  if (request.signal?.aborted || file === 1 || file === 2 || !native.mayWait(file)) {
    return attempt(
      () => checkAborted(request.signal) ?? contents.writeWhole(file, data, request),
      unlessAborted(request.signal, done),
    );
  }
  const use = (fd, finish) =>
    writeInTurn(
      fd,
      data,
      request.encoding,
      -1,
      true,
      reportTo((error) => finish(error), 'write'),
    );
  withOpenFile(file, request.flags, request.mode, use, done);
}

function flush(fd, onlyData, done) {
  native.sync(
    getDescriptor(fd),
    onlyData,
    reportTo((error) => done(error), onlyData ? 'fdatasync' : 'fsync'),
  );
}

function cp(source, target, options, done) {
  const { finishCopy, startCopy } = require('internal/fs/trees');
  const report = (error = null) => complete(() => done(error));
  finishCopy(startCopy(source, target, options)).then(report, report);
}

module.exports = { attempt, cp, flush, open, read, readFile, readv, write, writeWhole, writev };
