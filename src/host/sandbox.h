// https://nodejs.org/api/vm.html#what-does-it-mean-to-contextify-an-object
//
// A sandboxed realm's global object has no property of its own, so no access to a global is cached. It shows those of
// the sandbox, and under them those of the global object that the realm was made with. Writes go to the sandbox.
#pragma once

#include "runtime/vm.h"

namespace retrace::host {

// For the current realm, before any code has run in it.
void put_sandbox_in_front(Vm& vm, Object* sandbox);

}  // namespace retrace::host
