// Loops over the memory of typed arrays. None runs user code. They are compiled once per element size, not per type.
#pragma once

#include <cstdint>

#include "runtime/typed_array.h"

namespace retrace {

// The range is in bounds, and the value comes from to_element_value.
void fill_memory(TypedArray* array, size_t start, size_t end, Value value);
void reverse_memory(TypedArray* array);
void sort_memory(TypedArray* array);  // By number, with -0 before 0 and NaN last.

// The index of the first element that is `number`, which is not NaN, going from `index` by `step` (1 or -1) and
// stopping short of `end`. Else -1. The range may reach past the array's end.
int64_t search_memory(Vm& vm, const TypedArray* array, Value number, int64_t index, int64_t end, int64_t step);

// Copies all of the source to `target[at...]`, where it fits. Both hold numbers, or both BigInts. They may overlap.
void convert_memory(Vm& vm, const TypedArray* source, TypedArray* target, size_t at);

}  // namespace retrace
