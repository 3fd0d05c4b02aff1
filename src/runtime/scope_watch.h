// Watchpoints on the variables of modules, and of other scopes that are made once.
//
// Only the first scope that an instruction makes can be watched (Scope::kFirst). So whenever a store finds its scope
// watched, it is the same scope, and the store need tell of itself only once (kDidOnce): after that the variable is
// never watched again. Compiled code leaves that first time to the interpreter.
#pragma once

#include "runtime/watchpoint.h"

namespace retrace {

// Holds while the variable keeps its value. Null if it cannot be watched, or was once and then changed.
Watchpoint* watch_variable(Vm& vm, Scope& scope, uint32_t slot);
// Before a store into a scope that is Scope::kWatched.
void note_variable_changes(Vm& vm, Scope& scope, uint32_t slot);

}  // namespace retrace
