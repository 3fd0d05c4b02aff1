process.on('message', (message) => process.send([message, process.argv.slice(2), 'NODE_CHANNEL_FD' in process.env]));
process.on('disconnect', () => (process.exitCode = 7));
