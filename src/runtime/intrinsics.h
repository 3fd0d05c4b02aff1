// The built-in objects of a realm. Each is made when it is first touched.
#pragma once

#include <cstdint>

namespace retrace {

// clang-format off
// Each gives a constructor, Name, and its NamePrototype. The first list are globals.
#define GLOBAL_CLASSES(CLASS)                                                                                          \
  CLASS(Object) CLASS(Function) CLASS(Array) CLASS(Number) CLASS(Boolean) CLASS(String) CLASS(Symbol) CLASS(BigInt)    \
  CLASS(Date) CLASS(Promise) CLASS(RegExp) CLASS(Error) CLASS(EvalError) CLASS(RangeError) CLASS(ReferenceError)       \
  CLASS(SyntaxError) CLASS(TypeError) CLASS(URIError) CLASS(AggregateError) CLASS(SuppressedError) CLASS(Map)          \
  CLASS(Set) CLASS(WeakMap) CLASS(WeakSet) CLASS(WeakRef) CLASS(FinalizationRegistry) CLASS(ArrayBuffer)               \
  CLASS(SharedArrayBuffer) CLASS(DataView) CLASS(Int8Array) CLASS(Uint8Array) CLASS(Uint8ClampedArray)                 \
  CLASS(Int16Array) CLASS(Uint16Array) CLASS(Int32Array) CLASS(Uint32Array) CLASS(Float16Array) CLASS(Float32Array)    \
  CLASS(Float64Array) CLASS(BigInt64Array) CLASS(BigUint64Array) CLASS(Iterator) CLASS(DisposableStack)                \
  CLASS(AsyncDisposableStack)
#define HIDDEN_CLASSES(CLASS)                                                                                          \
  CLASS(TypedArray) CLASS(GeneratorFunction) CLASS(AsyncFunction) CLASS(AsyncGeneratorFunction) CLASS(Collator)        \
  CLASS(DateTimeFormat) CLASS(ListFormat) CLASS(NumberFormat) CLASS(PluralRules) CLASS(RelativeTimeFormat)             \
  CLASS(Segmenter)

#define GLOBAL_SINGLETONS(OBJECT) OBJECT(Math) OBJECT(JSON) OBJECT(Reflect) OBJECT(Atomics) OBJECT(Proxy) OBJECT(Intl)
#define HIDDEN_SINGLETONS(OBJECT)                                                                                      \
  OBJECT(ArrayIteratorPrototype) OBJECT(StringIteratorPrototype) OBJECT(MapIteratorPrototype)                          \
  OBJECT(SetIteratorPrototype) OBJECT(RegExpStringIteratorPrototype) OBJECT(IteratorHelperPrototype)                   \
  OBJECT(IteratorWrapperPrototype) OBJECT(AsyncIteratorPrototype) OBJECT(AsyncFromSyncIteratorPrototype)               \
  OBJECT(GeneratorPrototype) OBJECT(AsyncGeneratorPrototype) OBJECT(SegmentsPrototype) OBJECT(SegmentIteratorPrototype)\
  /* Functions that are reached by more than one path. */                                                              \
  OBJECT(Eval) OBJECT(ParseInt) OBJECT(ParseFloat) OBJECT(ThrowTypeError) OBJECT(ArrayValues) OBJECT(ArrayToString)    \
  OBJECT(ObjectToString)

enum class Intrinsic : uint8_t {
#define CLASS(name) name, name##Prototype,
#define OBJECT(name) name,
  GLOBAL_CLASSES(CLASS) HIDDEN_CLASSES(CLASS) GLOBAL_SINGLETONS(OBJECT) HIDDEN_SINGLETONS(OBJECT)
#undef OBJECT
#undef CLASS
  Count
};
// clang-format on

}  // namespace retrace
