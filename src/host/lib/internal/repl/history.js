// Keeps a REPL's history in a file, oldest line first. Lines are appended, so sessions that overlap lose none.
'use strict';

const fs = require('fs');

const PRIVATE = { mode: 0o600 };

function load(path, size) {
  fs.appendFileSync(path, '', PRIVATE);
  const lines = fs.readFileSync(path, 'utf8').split(/\r?\n/).filter(Boolean);
  const kept = lines.slice(-size);
  if (lines.length > 2 * size) fs.writeFileSync(path, `${kept.join('\n')}\n`);
  return kept;
}

module.exports = function keepHistory(server, path, size = server.historySize) {
  server.historySize = size;
  if (!path || size === 0) return;
  let last;
  const record = ([line]) => {
    if (line !== undefined && line !== last) attempt(() => fs.appendFileSync(path, `${line}\n`, PRIVATE));
    last = line;
  };
  function attempt(action) {
    try {
      action();
    } catch (error) {
      server.off('history', record);
      server.output.write(`\nHistory will not be saved: ${error.message}\n`);
      server.displayPrompt();
    }
  }
  server.on('history', record);
  attempt(() => {
    server.history.push(...load(path, size).reverse());
    [last] = server.history;
  });
};
