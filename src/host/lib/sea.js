// Retrace is never a single executable application.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported('sea', 'getAsset getRawAsset getAssetAsBlob getAssetKeys', {
  isSea: () => false,
});
