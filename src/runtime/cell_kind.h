// Every kind of cell. A C++ type names its own with `static constexpr CellKind kKind`, by deriving from CellOf.
#pragma once

#include <cstdint>

#include "gc/cell.h"

namespace retrace {

enum class CellKind : uint8_t {
  Bytes,  // Nothing to trace: characters, hash indexes, and the slot and element storage that an object traces itself.
  String,
  Symbol,
  BigInt,
  // Engine internals, which scripts never see. From Record on, each word after the header is traced.
  Managed,
  PropertyTable,
  Record,
  Scope,
  Accessor,
  Shape,
  Watchpoint,
  GlobalCell,
  // Objects.
  Object,
  Array,
  Arguments,
  MappedArguments,
  Global,
  Error,
  BooleanObject,
  NumberObject,
  StringObject,
  SymbolObject,
  BigIntObject,
  Date,
  RegExp,
  Map,
  Set,
  WeakMap,
  WeakSet,
  WeakRef,
  FinalizationRegistry,
  ArrayBuffer,
  SharedArrayBuffer,
  DataView,
  TypedArray,
  Promise,
  Generator,
  AsyncGenerator,
  ArrayIterator,
  StringIterator,
  MapIterator,
  SetIterator,
  RegExpStringIterator,
  IteratorHelper,
  IteratorWrapper,
  AsyncFromSyncIterator,
  DisposableStack,
  AsyncDisposableStack,
  ModuleNamespace,
  RawJson,
  Intl,
  HostObject,
  // Objects that may be callable. All but Closure start as a NativeFunction.
  Closure,
  NativeFunction,
  BoundFunction,
  Proxy,
};

// Gives a type its kind: `struct Date : CellOf<CellKind::Date, Object> { ... }`.
template <CellKind Kind, typename Base = Cell>
struct CellOf : Base {
  static constexpr CellKind kKind = Kind;
  static constexpr bool matches(CellKind kind) { return kind == Kind; }
};

}  // namespace retrace
