// Quick reads of an `arguments` that aliases its parameters. Such an object has no dense elements.
#pragma once

#include <cstdint>

#include "runtime/object.h"

namespace retrace {

// Empty unless the object is one of those, and has that argument as a data property.
Value peek_mapped_argument(Object* object, uint64_t index);

}  // namespace retrace
