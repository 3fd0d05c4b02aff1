// https://nodejs.org/api/util.html#utiltypes
'use strict';

module.exports = binding('types');
