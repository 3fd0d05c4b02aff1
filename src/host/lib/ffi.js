// Retrace cannot call native libraries.
'use strict';

const { unsupported } = require('internal/unsupported');

module.exports = unsupported(
  'ffi',
  `DynamicLibrary dlopen dlclose dlsym exportArrayBuffer exportArrayBufferView exportString exportBuffer getInt8
  getUint8 getInt16 getUint16 getInt32 getUint32 getInt64 getUint64 getFloat32 getFloat64 getCurrentEventLoop
  getRawPointer setInt8 setUint8 setInt16 setUint16 setInt32 setUint32 setInt64 setUint64 setFloat32 setFloat64
  toString toArrayBuffer toBuffer`,
  {
    suffix: 'so',
    types: {},
  },
);
