// A module is itself a promise job, so its jobs come before its ticks.
import process, { argv, nextTick } from 'node:process';
import { setTimeout } from 'node:timers/promises';

nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log('job'));
console.log(import.meta.main, import.meta.filename === argv[1], import.meta.dirname, process === globalThis.process);
process.on('exit', (code) => console.log('exit', code));
console.log(await setTimeout(1, 'waited'));
throw new Error('after an await');
