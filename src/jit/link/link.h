// A slot of a unit's link table: what may go in it, which is the same in every run, and what is in it in this one.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "runtime/vm.h"

namespace retrace::jit {

using LinkId = uint32_t;              // The number of the slot.
inline constexpr LinkId kNoLink = 0;  // That one is a fixed slot.

enum class LinkKind : uint16_t {
  None,
  Value,  // A string, a symbol, an object or a scope.
  Shape,  // As its id.
  Code,
  Global,  // A GlobalCell.
  Word,    // An address outside the heap, or the first word of a new object.
};

using CellVisitor = std::function<void(const Cell*)>;  // May be given null.

struct Binding {
  static Binding of(Value value) {
    return value.is_empty() || !value.is_cell() ? Binding{LinkKind::None, value.bits()}
                                                : Binding{LinkKind::Value, value.bits(), value.as_cell()};
  }
  static Binding of(Shape* shape) { return {LinkKind::Shape, shape->id(), shape}; }
  static Binding of(Code* code);
  static Binding of_address(const void* address) { return {LinkKind::Word, reinterpret_cast<uintptr_t>(address)}; }

  bool is_static() const { return cell != nullptr && cell->gc_state == gc::kStatic; }

  LinkKind kind = LinkKind::None;  // None for a constant that needs no slot.
  uint64_t word = 0;
  Cell* cell = nullptr;
};

struct Link {
  enum class Source : uint16_t {
    Static,    // Something in the engine's binary.
    Derived,   // The answer to a query.
    Observed,  // Also bound by the first value that reaches one of its guards, and fits.
    Demanded,  // Holds nothing. It is bound when the code first tests it, to set off the queries that wait for it.
  };

  LinkKind kind;
  Source source;
  // Of an observed link: helps to pick the thing that was meant among those that would do. For a Code, its context.
  uint32_t hint = 0;
  // All that the lowering may read from the cell without a query. Of a static link, where it is in the binary.
  uint64_t traits = 0;
};

uint64_t traits_of(const Vm& vm, const Binding& binding);
uint32_t hint_of(Vm& vm, const Binding& binding);
std::string describe(const Binding& binding);

}  // namespace retrace::jit
