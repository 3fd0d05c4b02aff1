#include "runtime/string.h"

#include "runtime/characters.h"
#include "runtime/string_cell.h"
#include "runtime/utf8.h"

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
  return decode_utf8(vm, {reinterpret_cast<const uint8_t*>(wtf8.data()), wtf8.size()}, LoneSurrogates::Keep);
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
