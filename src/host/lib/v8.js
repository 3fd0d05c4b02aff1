// Retrace is not V8. It has only the serialization format in common with it.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported(
  'v8',
  `cachedDataVersionTag getHeapSnapshot getHeapStatistics getHeapSpaceStatistics getHeapCodeStatistics
  getCppHeapStatistics setFlagsFromString Serializer Deserializer DefaultSerializer DefaultDeserializer
  takeCoverage stopCoverage writeHeapSnapshot queryObjects setHeapSnapshotNearHeapLimit
  setHeapProfileNearHeapLimit GCProfiler isStringOneByteRepresentation startCpuProfile startHeapProfile`,
  {
    promiseHooks: unsupported('v8.promiseHooks', 'createHook onInit onBefore onAfter onSettled'),
    startupSnapshot: unsupported(
      'v8.startupSnapshot',
      'addDeserializeCallback addSerializeCallback setDeserializeMainFunction',
      { isBuildingSnapshot: () => false },
    ),
  },
);

require('internal/lazy').defineLazily(module.exports, 'internal/serialization', ['deserialize', 'serialize']);
