// The order that `sort` gives without a comparator: that of the values' strings.
#pragma once

#include "runtime/vm.h"

namespace retrace {

// Sorts the first `count` values of `work` stably. As many after them are spare.
Result<void> sort_as_text(Vm& vm, ValueArray* work, size_t count);

}  // namespace retrace
