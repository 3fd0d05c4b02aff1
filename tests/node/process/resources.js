'use strict';
const timers = () => process.getActiveResourcesInfo().filter((name) => name === 'Timeout' || name === 'Immediate');
console.log(timers());
setTimeout(() => {}), setTimeout(() => {}), setTimeout(() => {}).unref(), setImmediate(() => {});
console.log(timers());
