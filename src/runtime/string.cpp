#include "runtime/string.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include "runtime/characters.h"
#include "runtime/string_cell.h"

namespace retrace {

namespace {

// A shorter substring is copied: that takes about as much room as a slice, and lets the parent die.
constexpr uint32_t kMinSliceLength = 25;

template <typename Char>
String* copy_of(Vm& vm, StringView text) {
  Char* characters = nullptr;
  String* copy = allocate_string(vm, text.length(), characters);
  copy_characters(characters, text);
  return copy;
}

}  // namespace

String* String::create(Vm& vm, StringView text) {
  ASSERT(text.length() <= kMaxLength);
  if (text.length() <= 1) return text.empty() ? empty_string() : from_code_unit(vm, text[0]);
  return !text.is_wide() || text.fits_latin1() ? copy_of<Latin1>(vm, text) : copy_of<char16_t>(vm, text);
}

String* String::from_utf8(Vm& vm, std::string_view wtf8) {
  std::span bytes(reinterpret_cast<const Latin1*>(wtf8.data()), wtf8.size());
  if (is_ascii(bytes)) return create(vm, bytes);
  std::u16string units(bytes.size(), u'\0');
  uint32_t length = 0;
  for (size_t index = 0; index < bytes.size();) {
    UChar32 code_point = 0;
    bool spells_surrogate = bytes[index] == 0xed && index + 2 < bytes.size() && U8_IS_TRAIL(bytes[index + 1]) &&
                            U8_IS_TRAIL(bytes[index + 2]);
    if (spells_surrogate) {
      U8_NEXT_UNSAFE(bytes, index, code_point);
    } else {
      U8_NEXT_OR_FFFD(bytes, index, bytes.size(), code_point);
    }
    U16_APPEND_UNSAFE(units, length, code_point);
  }
  return create(vm, {units.data(), length, true});
}

String* String::allocate(Vm& vm, uint32_t length, Latin1*& characters) {
  return allocate_string(vm, length, characters);
}

String* String::allocate(Vm& vm, uint32_t length, char16_t*& characters) {
  return allocate_string(vm, length, characters);
}

String* String::from_code_unit(Vm& vm, char16_t unit) {
  if (unit <= 0xff) return single_character_string(static_cast<Latin1>(unit));
  char16_t* characters = nullptr;
  String* text = allocate_string(vm, 1, characters);
  characters[0] = unit;
  return text;
}

String* String::substring(Vm& vm, String* text, uint32_t start, uint32_t length) {
  ASSERT(start + length <= text->length_);
  if (length == text->length_) return text;
  if (length == 0) return empty_string();
  StringView part = text->view(vm).substring(start, length);
  if (length < kMinSliceLength) return create(vm, part);
  // A small part must not take the room that the whole may yet grow into.
  const Slice* growable = length >= text->length_ / 2 ? as_growable(text) : nullptr;
  if (growable == nullptr) return Slice::create(vm, part.data(), length, text->flags & kWide);
  return Slice::create(vm, part.data(), length, text->flags, growable->buffer);
}

bool String::equals(Vm& vm, String* left, String* right) {
  if (left == right) return true;
  if (left->length_ != right->length_ || (left->flags & right->flags & kAtom) != 0) return false;
  if (left->hash_ != right->hash_ && left->hash_ != 0 && right->hash_ != 0) return false;
  return left->view(vm) == right->view(vm);
}

uint32_t String::compute_hash(Vm& vm) { return hash_ = hash_characters(view(vm)); }

void String::trace(gc::Marker& marker) const {
  if (is_rope()) {
    const auto* rope = static_cast<const Rope*>(this);
    marker.mark(rope->left());
    marker.mark(rope->right);
  } else if (characters_ != this + 1) {
    marker.mark_interior(characters_);
  }
}

}  // namespace retrace
