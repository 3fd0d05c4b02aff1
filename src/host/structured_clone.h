// https://html.spec.whatwg.org/multipage/structured-data.html#structuredserializeinternal, and its inverse, in one
// pass.
#pragma once

#include "runtime/vm.h"

namespace retrace::host {

Result<Value> structured_clone(Vm& vm, Value value);

}  // namespace retrace::host
