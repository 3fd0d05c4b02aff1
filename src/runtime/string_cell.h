// The kinds of cell that a String can be, for the files that make them.
#pragma once

#include "runtime/string.h"
#include "runtime/vm.h"

namespace retrace {

struct Rope : String {
  String* left() const { return static_cast<String*>(const_cast<void*>(characters_)); }

  String* right;
};

// A flat string whose characters are in another cell.
struct Slice : String {
  static Slice* create(Vm& vm, const void* characters, uint32_t length, uint16_t flags) {
    auto* slice = make_cell<Slice>(vm);
    slice->flags = flags;
    slice->length_ = length;
    slice->characters_ = characters;
    return slice;
  }

  size_t room;  // While kGrowable: how many characters may follow the last one.
};

static_assert(sizeof(Rope) == sizeof(Slice), "Flattening turns one into the other.");

// A flat string whose characters follow it, for the caller to fill.
template <typename Char>
[[gnu::always_inline]] inline String* allocate_string(Vm& vm, uint32_t length, Char*& characters) {
  auto* text = make_cell<String>(vm, length * sizeof(Char));
  if constexpr (sizeof(Char) == 2) text->flags = String::kWide;
  text->length_ = length;
  text->characters_ = characters = reinterpret_cast<Char*>(text + 1);
  return text;
}

}  // namespace retrace
