// Retrace is not V8. It shares the format of serialized values, and can measure its heap.
'use strict';

const { refusal, unsupported } = require('internal/unsupported');

// Of V8's figures, those that mean something here.
function getHeapStatistics() {
  const [, used, , , limit] = binding('process').memoryUsage();
  return { total_heap_size: used, total_available_size: limit - used, used_heap_size: used, heap_size_limit: limit };
}

// In Node too, these do nothing unless coverage was asked for.
const withoutCoverage = (name) => () => {
  if (require('process').env.NODE_V8_COVERAGE) throw refusal(`v8.${name}`);
};

module.exports = unsupported(
  'v8',
  `cachedDataVersionTag getHeapSnapshot getHeapSpaceStatistics getHeapCodeStatistics
  getCppHeapStatistics setFlagsFromString Serializer Deserializer DefaultSerializer DefaultDeserializer
  writeHeapSnapshot queryObjects setHeapSnapshotNearHeapLimit
  setHeapProfileNearHeapLimit GCProfiler isStringOneByteRepresentation startCpuProfile startHeapProfile`,
  {
    getHeapStatistics,
    stopCoverage: withoutCoverage('stopCoverage'),
    takeCoverage: withoutCoverage('takeCoverage'),
    promiseHooks: unsupported('v8.promiseHooks', 'createHook onInit onBefore onAfter onSettled'),
    startupSnapshot: unsupported(
      'v8.startupSnapshot',
      'addDeserializeCallback addSerializeCallback setDeserializeMainFunction',
      { isBuildingSnapshot: () => false },
    ),
  },
);

require('internal/lazy').defineLazily(module.exports, 'internal/serialization', ['deserialize', 'serialize']);
