// The kinds of cell that a String can be, for the files that make them.
#pragma once

#include "runtime/string.h"
#include "runtime/vm.h"

namespace retrace {

struct Rope : String {
  String* left() const { return static_cast<String*>(const_cast<void*>(characters_)); }

  String* right;
};

// Characters with room around them. Those in use never change. A string that reaches one end of them can be extended
// there in place, which moves that end, so that no other string can.
struct StringBuffer : Bytes {
  static constexpr uint16_t kGrewAtFront = 1, kGrewAtBack = 2;  // This buffer, or one that it took the place of.

  const uint8_t* first() const { return reinterpret_cast<const uint8_t*>(this + 1); }

  // Both are null once the buffer has been outgrown.
  uint8_t* used_begin;
  uint8_t* used_end;
  uint8_t* limit;
};

// A flat string whose characters are in another cell.
struct Slice : String {
  // With kGrowable among the flags, the characters are in `buffer`.
  static Slice* create(Vm& vm, const void* characters, uint32_t length, uint16_t flags,
                       StringBuffer* buffer = nullptr) {
    auto* slice = make_cell<Slice>(vm);
    slice->flags = flags;
    slice->length_ = length;
    slice->characters_ = characters;
    slice->buffer = buffer;
    return slice;
  }

  // These are only for a growable string.
  const uint8_t* end() const { return static_cast<const uint8_t*>(characters_) + (size_t{length_} << int{is_wide()}); }
  bool reaches_front() const { return characters_ == buffer->used_begin; }
  bool reaches_back() const { return end() == buffer->used_end; }

  StringBuffer* buffer;
};

inline Slice* as_growable(String* text) {  // Or null.
  return (text->flags & String::kGrowable) != 0 ? static_cast<Slice*>(text) : nullptr;
}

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
