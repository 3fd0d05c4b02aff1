// Where an object keeps its indexed properties: densely, unless that would waste most of the memory or they have other
// than the default attributes. A sparse object goes back to being dense once it has filled up.
#pragma once

#include "runtime/object.h"

namespace retrace {

inline constexpr uint32_t kAlwaysDenseLength = 1024;

// Such objects are always sparse.
bool is_exotic_about_indexes(const ObjectClass& object_class);
bool may_have_indexes(Vm& vm, Object* object);

// The index is absent, and may be added. An array's length grows to include it.
void add_element(Vm& vm, Object* object, uint32_t index, Property property);
// Moves the elements among the named properties, and gives the shape these flags besides kSparse.
void make_sparse(Vm& vm, Object* object, uint16_t shape_flags = 0);
void make_dense_if_worthwhile(Vm& vm, Object* object);
// Gives an object with no elements room for at least that many.
void allocate_elements(Vm& vm, Object* object, uint32_t capacity);
// Adds holes before the first element, in amortized time in proportion to `count`. The result must fit densely.
void add_first_elements(Vm& vm, Object* object, uint32_t count);
// Whether an array that is asked for this length should have it all as holes.
bool is_dense_length(const gc::Heap& heap, uint32_t length);
// The ordinary keys, with a `length` as the first name.
void own_keys_with_length(Vm& vm, Object* object, RootedValues& key_words);

inline constexpr uint16_t kArrayLengthIsReadOnly = 0x100;  // In the flags of a sparse Array.

}  // namespace retrace
