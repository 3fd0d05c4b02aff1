// The REPL of the command itself.
'use strict';

const process = require('process');
const repl = require('repl');

const HISTORY_SIZE = 1000;

exports.start = () => {
  process.stdout.write('Welcome to Retrace.\nType ".help" for more information.\n');
  const server = repl.start({ useGlobal: true, breakEvalOnSigint: true, historySize: HISTORY_SIZE });
  if (server.terminal) {
    server.setupHistory(
      process.env.RETRACE_HISTORY ?? require('path').join(require('os').homedir(), '.retrace_history'),
    );
  }
  server.on('exit', () => process.exit());
  process.on('uncaughtException', (error) => {
    if (process.listenerCount('uncaughtException') > 1) return;
    server.showFailure(error);
    server.displayPrompt(true);
  });
};
