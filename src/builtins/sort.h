// The sort of arrays, and of typed arrays that are given a comparator.
#pragma once

#include <cstdint>

#include "runtime/vm.h"

namespace retrace {

Result<void> require_comparator(Vm& vm, Value comparator);  // A function, or undefined.

// Reads the elements, sorts them stably and writes them back, with undefined and then the holes at the end.
Result<void> sort_elements(Vm& vm, Object* object, uint64_t length, Value comparator);

}  // namespace retrace
