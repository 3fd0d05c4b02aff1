// The channel between a parent and a forked child: a line of JSON for each message, as Node has it.
'use strict';

const { ERR_MISSING_ARGS, codedError } = require('internal/errors');
const { Socket } = require('internal/pipe');
const { wrongType } = require('internal/validate');

// These keep what structuredClone keeps. Node frames them otherwise, so both ends must be Retrace.
const ADVANCED = {
  parse: (line) => require('internal/serialization').deserialize(Uint8Array.fromBase64(line)),
  stringify: (message) => require('internal/serialization').serialize(message).toBase64(),
};

// Gives `target`, a ChildProcess or `process`, its send, disconnect, connected and channel. Returns the socket.
function attachChannel(target, fd, serialization) {
  const { parse, stringify } = serialization === 'advanced' ? ADVANCED : JSON;
  const socket = new Socket(fd).setEncoding('utf8');
  // Messages wait for the first listener, which a module may add only after it has loaded others.
  const unheard = [];
  const deliver = () => {
    while (unheard.length > 0 && target.listenerCount('message') > 0) {
      const message = unheard.shift();
      process.nextTick(() => target.emit('message', message, undefined));
    }
  };
  target.on('newListener', (name) => name === 'message' && unheard.length > 0 && process.nextTick(deliver));

  let partial = '';
  socket.on('data', (text) => {
    const lines = text.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop();
    for (const line of lines) unheard.push(parse(line));
    deliver();
  });
  // The other side going away is told by 'disconnect', and a failed write by its callback.
  socket.on('error', () => {});
  socket.once('end', () => (target.connected = false));
  socket.once('close', () => {
    target.connected = false;
    target.channel = null;
    target.emit('disconnect');
  });

  target.connected = true;
  target.channel = { fd, ref: () => void socket.ref(), unref: () => void socket.unref() };

  target.send = function send(message, ...rest) {
    const callback = rest.find((argument) => typeof argument === 'function');
    if (message === undefined) throw ERR_MISSING_ARGS('message');
    if (!['string', 'object', 'number', 'boolean'].includes(typeof message))
      wrongType('message', ['string', 'object', 'number', 'boolean'], message);
    if (rest[0] && rest[0] !== callback) throw require('internal/unsupported').refusal('sending a handle to a process');
    const report = callback ?? ((error) => error && target.emit('error', error));
    if (target.connected) return socket.write(`${stringify(message)}\n`, (error) => report(error ?? null));
    process.nextTick(report, codedError(Error, 'ERR_IPC_CHANNEL_CLOSED', 'Channel closed'));
    return false;
  };

  target.disconnect = function disconnect() {
    if (!target.connected)
      return void target.emit(
        'error',
        codedError(Error, 'ERR_IPC_DISCONNECTED', 'IPC channel is already disconnected'),
      );
    target.connected = false;
    socket.destroySoon();
  };
  return socket;
}

// In the child, the channel keeps the program alive only while something listens to it.
function connectToParent(process) {
  const { env } = process;
  const [fd, serialization] = [Number(env.NODE_CHANNEL_FD), env.NODE_CHANNEL_SERIALIZATION_MODE];
  delete env.NODE_CHANNEL_FD;
  delete env.NODE_CHANNEL_SERIALIZATION_MODE;
  binding('child_process').keepFromChildren(fd);
  const socket = attachChannel(process, fd, serialization).unref();
  const isOfChannel = (name) => name === 'message' || name === 'disconnect';
  process.on('newListener', (name) => isOfChannel(name) && socket.ref());
  process.on('removeListener', (name) => {
    if (isOfChannel(name) && process.listenerCount('message') + process.listenerCount('disconnect') === 0)
      socket.unref();
  });
}

module.exports = { attachChannel, connectToParent };
