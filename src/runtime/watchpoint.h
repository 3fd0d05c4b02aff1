// A watchpoint stands for a fact that code would rather assume than test, such as "this prototype's `push` is that
// function". Every store that could break the fact fires it, once and for all; a new one may then take its place.
// Inline caches test it when they hit. Compiled code does not: firing tells the JIT, which invalidates the code.
#pragma once

#include "runtime/field.h"

namespace retrace {

struct Watchpoint : CellOf<CellKind::Watchpoint> {
  static constexpr uint16_t kFired = 1;
  static constexpr uint16_t kHasCompiledCode = 2;

  static Watchpoint* create(gc::Heap& heap) { return make_cell<Watchpoint>(heap); }

  [[gnu::always_inline]] bool holds() const {
    for (const Watchpoint* link = this; link != nullptr; link = link->next) {
      if ((link->flags & kFired) != 0) return false;
    }
    return true;
  }
  void fire(Vm& vm);

  Field<Watchpoint*> next;  // A fact that this one rests on: the same key, on the next prototype.
};

}  // namespace retrace
