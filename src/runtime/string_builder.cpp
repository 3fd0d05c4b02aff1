#include <unicode/utf16.h>

#include <algorithm>

#include "runtime/characters.h"
#include "runtime/string.h"
#include "runtime/string_cell.h"

namespace retrace {

bool StringBuilder::make_room(size_t additional, bool needs_wide) {
  bool widens = needs_wide && !is_wide_;
  if (additional <= capacity_ - length_ && !widens) return true;
  if (overflowed_ || additional > String::kMaxLength - length_) return !(overflowed_ = true);

  size_t needed = length_ + additional;
  if (widens && data_ == inline_ && needed <= kInlineCapacity / 2) {
    for (size_t index = length_; index-- > 0;) reinterpret_cast<char16_t*>(data_)[index] = data_[index];
    capacity_ = kInlineCapacity / 2;
    return is_wide_ = true;
  }
  size_t wanted = needed <= capacity_ ? capacity_ : std::max(needed, capacity_ * 2);
  int shift = is_wide_ || widens ? 1 : 0;
  size_t size = gc::Heap::usable_size(sizeof(Bytes) + (std::min<size_t>(wanted, String::kMaxLength) << shift));
  if (!vm_.can_allocate(size)) return !(overflowed_ = true);

  StringView text(data_, static_cast<uint32_t>(length_), is_wide_);
  data_ = Bytes::create(vm_, size - sizeof(Bytes))->data();
  capacity_ = std::min<size_t>((size - sizeof(Bytes)) >> shift, String::kMaxLength);
  is_wide_ = shift != 0;
  is_wide_ ? text.copy_to(reinterpret_cast<char16_t*>(data_)) : text.copy_to(data_);
  return true;
}

template <typename Text>
void StringBuilder::append_text(const Text& text, bool needs_wide) {
  if (!make_room(text.length(), needs_wide)) return;
  is_wide_ ? text.copy_to(reinterpret_cast<char16_t*>(data_) + length_) : text.copy_to(data_ + length_);
  length_ += text.length();
}

void StringBuilder::append(StringView text) {
  if (Latin1* target = room_for(text.length()); target != nullptr && !text.is_wide()) [[likely]] {
    length_ += text.length();
    copy_bytes(target, text.data(), text.length());
  } else {
    append_text(text, !is_wide_ && !text.fits_latin1());
  }
}

void StringBuilder::append(String* text) {
  text->is_rope() ? append_text(*text, text->is_wide()) : append(text->flat_view());
}

void StringBuilder::append_slowly(char16_t unit) {
  if (!make_room(1, unit > 0xff)) return;
  if (is_wide_) {
    reinterpret_cast<char16_t*>(data_)[length_++] = unit;
  } else {
    data_[length_++] = static_cast<Latin1>(unit);
  }
}

void StringBuilder::append_code_point(char32_t code_point) {
  if (code_point <= 0xffff) return append(static_cast<char16_t>(code_point));
  append(U16_LEAD(code_point));
  append(U16_TRAIL(code_point));
}

void StringBuilder::reserve(size_t additional) { make_room(additional, false); }

Result<String*> StringBuilder::finish() {
  if (overflowed_) return vm_.range_error("Invalid string length");
  auto length = static_cast<uint32_t>(length_);
  if (data_ == inline_ || length_ < capacity_ / 2) return String::create(vm_, {data_, length, is_wide_});
  return Slice::create(vm_, data_, length, is_wide_ ? String::kWide : 0);
}

}  // namespace retrace
