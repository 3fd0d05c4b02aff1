// https://nodejs.org/api/stream.html#readablepipedestination-options
'use strict';

const process = require('process');
const { fail } = require('internal/streams/base');

module.exports = function pipe(source, destination, options) {
  const state = source._readableState;
  let isLinked = true;
  let awaitsDrain = false;

  function onDrain() {
    state.blockedPipes?.delete(destination);
    if (!state.blockedPipes?.size && source.listenerCount('data') > 0) source.resume();
  }

  function holdBack() {
    if (!isLinked) return;
    (state.blockedPipes ??= new Set()).add(destination);
    source.pause();
    if (!awaitsDrain) destination.on('drain', onDrain);
    awaitsDrain = true;
  }

  function onData(chunk) {
    try {
      if (destination.write(chunk) === false) holdBack();
    } catch (error) {
      destination.destroy(error);
    }
  }

  const unpipe = () => source.unpipe(destination);
  const onEnd = options?.end === false || destination._isStdio ? unpipe : () => destination.end();

  // Listening must not swallow an error that nobody else hears.
  function onError(error) {
    unpipe();
    destination.removeListener('error', onError);
    if (destination.listenerCount('error') > 0) return;
    if ((destination._writableState ?? destination._readableState)?.errorEmitted === false) fail(destination, error);
    else destination.emit('error', error);
  }

  // A source that is piped twice to one destination loses one link for each unpipe().
  function onUnpipe(from, ticket) {
    if (from !== source || ticket?.hasUnpiped !== false) return;
    ticket.hasUnpiped = true;
    isLinked = false;
    destination.removeListener('close', unpipe);
    destination.removeListener('finish', unpipe);
    destination.removeListener('drain', onDrain);
    destination.removeListener('error', onError);
    destination.removeListener('unpipe', onUnpipe);
    source.removeListener('end', onEnd);
    source.removeListener('data', onData);
    if (state.blockedPipes?.has(destination)) onDrain();
  }

  state.pipes.push(destination);
  if (state.endEmitted) process.nextTick(onEnd);
  else source.once('end', onEnd);
  destination.on('unpipe', onUnpipe);
  source.on('data', onData);
  (destination.prependListener ?? destination.on).call(destination, 'error', onError);
  destination.once('close', unpipe);
  destination.once('finish', unpipe);
  destination.emit('pipe', source);
  if (destination.writableNeedDrain === true) holdBack();
  else if (!state.flowing) source.resume();
  return destination;
};
