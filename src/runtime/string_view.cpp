// Comparing flat text, and converting it between widths and encodings.
#include <algorithm>
#include <cstring>

#include "runtime/characters.h"
#include "runtime/string.h"
#include "runtime/utf8.h"

namespace retrace {

namespace {

std::string encode(StringView text, LoneSurrogates lone) {
  std::string bytes(utf8_size(text), '\0');
  encode_utf8(text, {reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()}, lone);
  return bytes;
}

// In blocks of a fixed size, which the compiler vectorizes.
template <typename To, typename From>
void convert(To* __restrict target, const From* __restrict source, size_t count) {
  constexpr size_t kBlock = 16;
  for (; count >= kBlock; count -= kBlock, target += kBlock, source += kBlock) {
    for (size_t index = 0; index < kBlock; ++index) target[index] = static_cast<To>(source[index]);
  }
  for (size_t index = 0; index < count; ++index) target[index] = static_cast<To>(source[index]);
}

}  // namespace

bool StringView::fits_latin1() const {
  return !is_wide_ || std::ranges::all_of(utf16(), [](char16_t unit) { return unit <= 0xff; });
}

void StringView::copy_to(Latin1* target) const {
  is_wide_ ? convert(target, utf16().data(), length_) : copy_bytes(target, data_, length_);
}

void StringView::copy_to(char16_t* target) const {
  is_wide_ ? copy_bytes(target, data_, length_ * sizeof(char16_t)) : convert(target, latin1().data(), length_);
}

bool StringView::operator==(StringView other) const {
  if (length_ != other.length_) return false;
  if (is_wide_ != other.is_wide_) {
    return is_wide_ ? std::ranges::equal(utf16(), other.latin1()) : std::ranges::equal(latin1(), other.utf16());
  }
  if (data_ == other.data_ || length_ == 0) return true;
  return std::memcmp(data_, other.data_, size_t{length_} << static_cast<int>(is_wide_)) == 0;
}

int StringView::compare(StringView other) const {
  uint32_t common = std::min(length_, other.length_);
  int order = 0;
  if (!is_wide_ && !other.is_wide_ && common > 0) {
    order = latin1()[0] - other.latin1()[0];
    if (order == 0 && common > 1) order = std::memcmp(data_, other.data_, common);
  } else {
    for (uint32_t index = 0; index < common && order == 0; ++index) order = (*this)[index] - other[index];
  }
  return order != 0 ? order : static_cast<int>(length_ - other.length_);
}

std::string StringView::to_utf8() const { return encode(*this, LoneSurrogates::Replace); }

std::string StringView::to_wtf8() const { return encode(*this, LoneSurrogates::Keep); }

std::u16string StringView::to_utf16() const {
  std::u16string units(length_, u'\0');
  copy_to(units.data());
  return units;
}

}  // namespace retrace
