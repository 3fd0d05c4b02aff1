// https://nodejs.org/api/console.html
'use strict';

module.exports = binding('util').standardConsole();
