// The parts of the runtime that machine code calls when an operation that it does in line runs out of room.
#pragma once

#include <cstdint>

#include "runtime/object.h"

namespace retrace::jit {

// Fills those of a link table's fixed slots that are the same in every unit.
void bind_slow_paths(uint64_t* table);

// Whether ExtendElements would take this index.
bool can_extend_elements(const Object& object, uint32_t index);

}  // namespace retrace::jit
