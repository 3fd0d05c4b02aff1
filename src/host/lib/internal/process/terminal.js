// What process.stdout and process.stderr know when they are terminals, without loading `tty`.
'use strict';

const { windowSize } = binding('handles');

exports.describe = (stream) => {
  stream.isTTY = true;
  const size = windowSize(stream.fd);
  if (typeof size !== 'number') [stream.columns, stream.rows] = size;
  // Catching a signal starts the event loop, so that waits for a listener.
  stream.on('newListener', function follow(name) {
    if (name !== 'resize') return;
    stream.off('newListener', follow);
    require('process').on('SIGWINCH', () => stream._refreshSize());
  });
};
