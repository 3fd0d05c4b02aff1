// https://nodejs.org/api/stream.html#streams-promises-api
'use strict';

const streams = require('internal/streams/finished');

function finished(stream, options) {
  const { cleanup = false } = options ?? {};
  require('internal/validate').validateBoolean(cleanup, 'cleanup');
  return new Promise((resolve, reject) => {
    const stopWatching = streams.finished(stream, options, (error) => {
      if (cleanup) stopWatching();
      if (error) reject(error);
      else resolve();
    });
  });
}

function pipeline(...args) {
  return new Promise((resolve, reject) => {
    const last = args.at(-1);
    const isOptions =
      typeof last === 'object' && !streams.isStream(last) && !require('internal/streams/iteration').isIterable(last);
    const options = isOptions ? args.pop() : undefined;
    require('internal/streams/pipeline').runPipeline(
      args,
      (error, value) => (error ? reject(error) : resolve(value)),
      options,
    );
  });
}

module.exports = { finished, pipeline };
