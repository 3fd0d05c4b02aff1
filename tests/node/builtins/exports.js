// Every export of Node 26 exists, so that importing it by name links.
'use strict';
const EXPORTS = {
  '_http_agent': `Agent globalAgent`,
  '_http_client': `ClientRequest`,
  '_http_common': `_checkInvalidHeaderChar _checkIsHttpToken chunkExpression continueExpression CRLF freeParser methods parsers
    kIncomingMessage HTTPParser isLenient calculateLenientFlags prepareError kSkipPendingData`,
  '_http_incoming': `IncomingMessage kDetachAbortSignal readStart readStop`,
  '_http_outgoing': `kHighWaterMark kUniqueHeaders parseUniqueHeadersOption validateHeaderName validateHeaderValue
    OutgoingMessage`,
  '_http_server': `STATUS_CODES Server ServerResponse setupConnectionsTracking storeHTTPOptions _connectionListener
    kServerResponse httpServerPreClose kConnectionsCheckingInterval`,
  '_tls_common': `SecureContext createSecureContext translatePeerCertificate`,
  '_tls_wrap': `TLSSocket Server createServer connect`,
  'assert': `AssertionError ok fail equal notEqual deepEqual notDeepEqual deepStrictEqual notDeepStrictEqual strictEqual
    notStrictEqual partialDeepStrictEqual match doesNotMatch throws rejects doesNotThrow doesNotReject ifError
    strict Assert`,
  'assert/strict': `AssertionError ok fail equal notEqual deepEqual notDeepEqual deepStrictEqual notDeepStrictEqual strictEqual
    notStrictEqual partialDeepStrictEqual match doesNotMatch throws rejects doesNotThrow doesNotReject ifError
    Assert strict`,
  'async_hooks': `AsyncLocalStorage createHook executionAsyncId triggerAsyncId executionAsyncResource asyncWrapProviders
    AsyncResource`,
  'cluster': `_events _eventsCount _maxListeners isWorker isMaster isPrimary Worker workers settings SCHED_NONE SCHED_RR
    schedulingPolicy setupPrimary setupMaster fork disconnect`,
  'console': `log info debug warn error dir time timeEnd timeLog trace assert clear count countReset group groupEnd table
    dirxml groupCollapsed Console profile profileEnd timeStamp`,
  'dgram': `createSocket Socket`,
  'diagnostics_channel': `channel hasSubscribers subscribe tracingChannel unsubscribe boundedChannel Channel BoundedChannel`,
  'dns': `lookup lookupService Resolver getDefaultResultOrder setDefaultResultOrder setServers ADDRCONFIG ALL V4MAPPED
    NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT EOF
    FILE NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS
    CANCELLED getServers resolve resolve4 resolve6 resolveAny resolveCaa resolveCname resolveMx resolveNaptr
    resolveNs resolvePtr resolveSoa resolveSrv resolveTlsa resolveTxt reverse promises`,
  'dns/promises': `lookup lookupService Resolver getDefaultResultOrder setDefaultResultOrder setServers NODATA FORMERR SERVFAIL
    NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT EOF FILE NOMEM DESTRUCTION
    BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED getServers
    resolve resolve4 resolve6 resolveAny resolveCaa resolveCname resolveMx resolveNaptr resolveNs resolvePtr
    resolveSoa resolveSrv resolveTlsa resolveTxt reverse`,
  'domain': `_stack Domain createDomain create active`,
  'events': `addAbortListener once on getEventListeners getMaxListeners listenerCount EventEmitter usingDomains
    captureRejectionSymbol captureRejections EventEmitterAsyncResource errorMonitor defaultMaxListeners
    setMaxListeners init`,
  'http': `_connectionListener METHODS STATUS_CODES Agent ClientRequest IncomingMessage OutgoingMessage Server
    ServerResponse createServer validateHeaderName validateHeaderValue get request setMaxIdleHTTPParsers
    setGlobalProxyFromEnv maxHeaderSize globalAgent WebSocket CloseEvent MessageEvent`,
  'http2': `connect constants createServer createSecureServer getDefaultSettings getPackedSettings getUnpackedSettings
    performServerHandshake sensitiveHeaders Http2ServerRequest Http2ServerResponse`,
  'https': `Agent globalAgent Server createServer get request`,
  'inspector': `open close url waitForDebugger console Session Network NetworkResources DOMStorage`,
  'inspector/promises': `open close url waitForDebugger console Session Network NetworkResources DOMStorage`,
  'net': `_createServerHandle _normalizeArgs _TransferredBoundSocket BlockList SocketAddress BoundSocket connect
    createConnection createServer isIP isIPv4 isIPv6 Server Socket Stream getDefaultAutoSelectFamily
    setDefaultAutoSelectFamily getDefaultAutoSelectFamilyAttemptTimeout setDefaultAutoSelectFamilyAttemptTimeout`,
  'perf_hooks': `Performance PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver
    PerformanceObserverEntryList PerformanceResourceTiming monitorEventLoopDelay eventLoopUtilization timerify
    createHistogram createSlidingWindowHistogram importHistogram performance constants`,
  'punycode': `version ucs2 decode encode toASCII toUnicode`,
  'querystring': `unescapeBuffer unescape escape stringify encode parse decode`,
  'readline': `Interface clearLine clearScreenDown createInterface cursorTo emitKeypressEvents moveCursor promises`,
  'readline/promises': `Interface Readline createInterface`,
  'stream': `isDestroyed isDisturbed isErrored isReadable isWritable Readable Writable Duplex Transform PassThrough
    duplexPair pipeline addAbortSignal finished destroy compose setDefaultHighWaterMark getDefaultHighWaterMark
    promises Stream _isArrayBufferView _isUint8Array _uint8ArrayToBuffer`,
  'stream/consumers': `arrayBuffer blob buffer bytes text json`,
  'stream/promises': `finished pipeline`,
  'stream/web': `ReadableStream ReadableStreamTee ReadableStreamDefaultReader ReadableStreamBYOBReader
    ReadableStreamBYOBRequest ReadableByteStreamController ReadableStreamDefaultController TransformStream
    TransformStreamDefaultController WritableStream WritableStreamDefaultWriter WritableStreamDefaultController
    ByteLengthQueuingStrategy CountQueuingStrategy TextEncoderStream TextDecoderStream CompressionStream
    DecompressionStream`,
  'sys': `_errnoException _exceptionWithHostPort _extend callbackify convertProcessSignalToExitCode debug debuglog
    deprecate format styleText formatWithOptions getCallSites getSystemErrorMap getSystemErrorName
    getSystemErrorMessage inherits inspect isArray isDeepStrictEqual markPromiseAsHandled promisify
    stripVTControlCharacters toUSVString transferableAbortSignal transferableAbortController aborted types
    parseEnv parseArgs TextDecoder TextEncoder MIMEType MIMEParams diff debounce throttle setTraceSigInt`,
  'tls': `CLIENT_RENEG_LIMIT CLIENT_RENEG_WINDOW DEFAULT_CIPHERS DEFAULT_ECDH_CURVE DEFAULT_MIN_VERSION
    DEFAULT_MAX_VERSION getCiphers getCertificateCompressionAlgorithms rootCertificates getCACertificates
    setDefaultCACertificates convertALPNProtocols checkServerIdentity createSecureContext SecureContext
    TLSSocket Server createServer connect`,
  'trace_events': `createTracing getEnabledCategories`,
  'url': `Url parse resolve resolveObject format URL URLPattern URLSearchParams domainToASCII domainToUnicode
    pathToFileURL fileURLToPath fileURLToPathBuffer urlToHttpOptions`,
  'util': `_errnoException _exceptionWithHostPort _extend callbackify convertProcessSignalToExitCode debug debuglog
    deprecate format styleText formatWithOptions getCallSites getSystemErrorMap getSystemErrorName
    getSystemErrorMessage inherits inspect isArray isDeepStrictEqual markPromiseAsHandled promisify
    stripVTControlCharacters toUSVString transferableAbortSignal transferableAbortController aborted types
    parseEnv parseArgs TextDecoder TextEncoder MIMEType MIMEParams diff debounce throttle setTraceSigInt`,
  'util/types': `isArgumentsObject isArrayBuffer isAsyncFunction isBigIntObject isBooleanObject isDate isExternal
    isGeneratorFunction isGeneratorObject isMap isMapIterator isModuleNamespaceObject isNativeError
    isNumberObject isPromise isProxy isRegExp isSet isSetIterator isSharedArrayBuffer isStringObject
    isSymbolObject isWeakMap isWeakSet isAnyArrayBuffer isBoxedPrimitive isArrayBufferView isDataView
    isTypedArray isUint8Array isUint8ClampedArray isUint16Array isUint32Array isInt8Array isInt16Array
    isInt32Array isFloat16Array isFloat32Array isFloat64Array isBigInt64Array isBigUint64Array isKeyObject
    isCryptoKey`,
  'v8': `cachedDataVersionTag getHeapSnapshot getHeapStatistics getHeapSpaceStatistics getHeapCodeStatistics
    getCppHeapStatistics setFlagsFromString Serializer Deserializer DefaultSerializer DefaultDeserializer
    deserialize takeCoverage stopCoverage serialize writeHeapSnapshot promiseHooks queryObjects startupSnapshot
    setHeapSnapshotNearHeapLimit setHeapProfileNearHeapLimit GCProfiler isStringOneByteRepresentation
    startCpuProfile startHeapProfile`,
  'vm': `Script createContext createScript runInContext runInNewContext runInThisContext isContext compileFunction
    measureMemory constants`,
  'wasi': `WASI`,
  'worker_threads': `isInternalThread isMainThread MessagePort MessageChannel markAsUncloneable markAsUntransferable
    isMarkedAsUntransferable moveMessagePortToContext receiveMessageOnPort resourceLimits postMessageToThread
    threadId threadName SHARE_ENV Worker parentPort workerData BroadcastChannel setEnvironmentData
    getEnvironmentData locks`,
  'node:ffi': `DynamicLibrary dlopen dlclose dlsym exportArrayBuffer exportArrayBufferView exportString exportBuffer
    getInt8 getUint8 getInt16 getUint16 getInt32 getUint32 getInt64 getUint64 getFloat32 getFloat64
    getCurrentEventLoop getRawPointer setInt8 setUint8 setInt16 setUint16 setInt32 setUint32 setInt64 setUint64
    setFloat32 setFloat64 suffix toString toArrayBuffer toBuffer types`,
  'node:sea': `isSea getAsset getRawAsset getAssetAsBlob getAssetKeys`,
  'node:sqlite': `DatabaseSync StatementSync Session constants backup`,
  'node:test': `expectFailure skip todo only after afterEach before beforeEach describe getTestContext it run suite test
    mock snapshot assert`,
  'node:test/reporters': `dot junit spec tap lcov`,
};
for (const name in EXPORTS) {
  const exported = require(name);
  console.log(name, typeof exported, EXPORTS[name].split(/\s+/).filter((key) => !Object.keys(exported).includes(key) || (void exported[key])));
}
const net = require('net');
console.log(['1.2.3.4', '1.2.3.04', '1.2.3.', '::1', 'fe80::1%eth0', ':::', 'x'].map(net.isIP), require('worker_threads').isMainThread, require('http').STATUS_CODES[404]);
