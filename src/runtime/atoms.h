// The names and symbols that the engine itself looks up. They are constants in the binary, so using one costs nothing
// at start-up. Any other name comes from Vm::intern.
#pragma once

#include <cstdint>

#include "runtime/string.h"

namespace retrace {

// clang-format off
#define ATOM_NAMES(ATOM)                                                                                               \
  ATOM(add) ATOM(anonymous) ATOM(apply) ATOM(arguments) ATOM(bigint) ATOM(boolean) ATOM(callee) ATOM(caller)           \
  ATOM(cause) ATOM(configurable) ATOM(construct) ATOM(constructor) ATOM(defineProperty) ATOM(deleteProperty)           \
  ATOM(done) ATOM(dotAll) ATOM(enumerable) ATOM(error) ATOM(errors) ATOM(exec) ATOM(flags) ATOM(function) ATOM(get)    \
  ATOM(getOwnPropertyDescriptor) ATOM(getPrototypeOf) ATOM(global) ATOM(groups) ATOM(has) ATOM(hasIndices)             \
  ATOM(ignoreCase) ATOM(index) ATOM(indices) ATOM(input) ATOM(isExtensible) ATOM(join) ATOM(keys) ATOM(lastIndex)      \
  ATOM(length) ATOM(message) ATOM(multiline) ATOM(name) ATOM(next) ATOM(null) ATOM(number) ATOM(object) ATOM(ownKeys)  \
  ATOM(preventExtensions) ATOM(promise) ATOM(prototype) ATOM(raw) ATOM(reason) ATOM(reject) ATOM(resolve) ATOM(set)    \
  ATOM(setPrototypeOf) ATOM(size) ATOM(source) ATOM(stack) ATOM(status) ATOM(sticky) ATOM(string) ATOM(suppressed)     \
  ATOM(symbol) ATOM(then) ATOM(toJSON) ATOM(toLocaleString) ATOM(toString) ATOM(undefined) ATOM(unicode)               \
  ATOM(unicodeSets) ATOM(value) ATOM(valueOf) ATOM(writable) ATOM(Infinity) ATOM(NaN)

// Spelled with a trailing underscore.
#define ATOM_KEYWORDS(ATOM) ATOM(default) ATOM(false) ATOM(return) ATOM(throw) ATOM(true)

#define WELL_KNOWN_SYMBOLS(SYMBOL)                                                                                     \
  SYMBOL(asyncDispose) SYMBOL(asyncIterator) SYMBOL(dispose) SYMBOL(hasInstance) SYMBOL(isConcatSpreadable)            \
  SYMBOL(iterator) SYMBOL(match) SYMBOL(matchAll) SYMBOL(replace) SYMBOL(search) SYMBOL(species) SYMBOL(split)         \
  SYMBOL(toPrimitive) SYMBOL(toStringTag) SYMBOL(unscopables)

// NOLINTBEGIN(readability-identifier-naming): these are spelled as scripts spell them.
enum class Atom : uint16_t {
#define ATOM(name) name,
  ATOM_NAMES(ATOM)
#undef ATOM
#define ATOM(name) name##_,
  ATOM_KEYWORDS(ATOM)
#undef ATOM
  Count
};

enum class WellKnown : uint8_t {
#define SYMBOL(name) name,
  WELL_KNOWN_SYMBOLS(SYMBOL)
#undef SYMBOL
  Count
};
// NOLINTEND(readability-identifier-naming)
// clang-format on

struct Symbol : CellOf<CellKind::Symbol> {
  static constexpr uint16_t kPrivate = 1;     // A #name: an own property that no reflection or proxy sees.
  static constexpr uint16_t kRegistered = 2;  // From Symbol.for.

  static Symbol* create(Vm& vm, String* description, uint16_t flags = 0);
  bool is_private() const { return (flags & kPrivate) != 0; }

  const String* description;  // May be null.
};

struct StaticNames {
  String atoms[static_cast<size_t>(Atom::Count)];
  Symbol symbols[static_cast<size_t>(WellKnown::Count)];
};
extern const StaticNames kStaticNames;

inline String* atom(Atom name) { return const_cast<String*>(&kStaticNames.atoms[static_cast<size_t>(name)]); }
inline Symbol* symbol(WellKnown name) { return const_cast<Symbol*>(&kStaticNames.symbols[static_cast<size_t>(name)]); }

}  // namespace retrace
