// https://tc39.es/ecma262/#sec-module-namespace-exotic-objects
#pragma once

#include "runtime/object.h"

namespace retrace {

struct ImportLink;

extern const ExoticMethods kModuleNamespaceMethods;

// Underneath, it is an ordinary object whose properties hold links.
struct ModuleNamespace : CellOf<CellKind::ModuleNamespace, Object> {
  static constexpr const ExoticMethods* kExotic = &kModuleNamespaceMethods;

  void add(Vm& vm, String* name, ImportLink* link);  // In any order.
  void finish(Vm& vm);

  Field<ValueArray*> names;  // Sorted as strings, even those that spell an index.
};

}  // namespace retrace
