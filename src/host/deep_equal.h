// https://nodejs.org/api/assert.html#comparison-details
#pragma once

#include "runtime/vm.h"

namespace retrace::host {

enum class Likeness : uint8_t {
  Loose,
  Strict,
  StrictButForPrototypes,
  Partial,  // `actual` may have more properties, elements and members than `expected`.
};

Result<bool> is_deep_equal(Vm& vm, Value actual, Value expected, Likeness likeness);

}  // namespace retrace::host
