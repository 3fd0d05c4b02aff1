// Concatenation makes a copy if the result is short, and otherwise a rope. A string that is appended to again and again
// moves to a buffer that doubles, and is growable from then on.
//
// Only one string owns a buffer's room, and it gives that up with the first append. So each buffer is outgrown at most
// once, and appending takes amortized time in proportion to what is appended.
#include <algorithm>

#include "runtime/characters.h"
#include "runtime/string.h"
#include "runtime/string_cell.h"

namespace retrace {

namespace {

constexpr uint32_t kMinRopeLength = 25;
constexpr uint32_t kMaxEagerAppend = 256;  // A longer piece waits in a rope until somebody reads it.
// A rope this deep on the left looks like a loop of appends. The length bounds what a wrong guess costs.
constexpr uint16_t kDepthUnit = 1 << 8;
constexpr uint16_t kDepthMask = 0xff * kDepthUnit;
constexpr uint16_t kAppendingDepth = 6 * kDepthUnit;
constexpr uint32_t kMaxEagerFlatten = 1024;

// Recurses only into the shorter half, so at most 30 deep. A `skipped` prefix is in place already.
template <typename Char>
void write_characters(const String* text, Char* target, const Char* skipped = nullptr) {
  while (text->is_rope()) {
    const String* first = static_cast<const Rope*>(text)->left();
    const String* second = static_cast<const Rope*>(text)->right;
    Char* first_target = target;
    Char* second_target = target + first->length();
    if (first->length() < second->length()) std::swap(first, second), std::swap(first_target, second_target);
    if (second->is_rope()) {
      write_characters(second, second_target, skipped);
    } else if (second_target != skipped) {
      copy_characters(second_target, second->flat_view());
    }
    text = first;
    target = first_target;
  }
  if (target != skipped) copy_characters(target, text->flat_view());
}

// Where the characters of a growable string are, and how many fit.
template <typename Char>
struct Buffer {
  static Buffer create(Vm& vm, size_t capacity) {
    size_t size = gc::Heap::usable_size(sizeof(Bytes) + capacity * sizeof(Char)) - sizeof(Bytes);
    return {Bytes::create(vm, size)->data<Char>(), size / sizeof(Char)};
  }
  // One for `length` characters that start with those of `prefix`, which is growable until now.
  static Buffer take_over(Vm& vm, String* prefix, size_t length) {
    prefix->flags &= ~String::kGrowable;
    size_t capacity = prefix->length() + static_cast<Slice*>(prefix)->room;
    if (length <= capacity && prefix->is_wide() == (sizeof(Char) == 2)) {
      return {static_cast<Char*>(const_cast<void*>(prefix->characters_)), capacity};
    }
    Buffer buffer = create(vm, std::min<size_t>(std::max<size_t>(length, prefix->length() * 2), String::kMaxLength));
    prefix->flat_view().copy_to(buffer.characters);
    return buffer;
  }

  Char* characters;
  size_t capacity;
};

template <typename Char>
constexpr uint16_t kGrowableFlags = String::kGrowable | (sizeof(Char) == 2 ? String::kWide : 0);

template <typename Char>
void flatten_rope(Vm& vm, String* rope) {
  String* first = rope;
  while (first->is_rope()) first = static_cast<Rope*>(first)->left();
  bool extends = (first->flags & String::kGrowable) != 0;
  auto buffer = extends ? Buffer<Char>::take_over(vm, first, rope->length()) : Buffer<Char>::create(vm, rope->length());
  write_characters<Char>(rope, buffer.characters, extends ? buffer.characters : nullptr);
  rope->flags = kGrowableFlags<Char>;
  rope->characters_ = buffer.characters;
  static_cast<Slice*>(rope)->room = buffer.capacity - rope->length();
  vm.write_barrier(rope);
}

template <typename Char>
[[gnu::noinline]] String* append_to_buffer(Vm& vm, String* left, String* right, uint32_t length) {
  bool is_rope = left->is_rope();
  auto buffer = is_rope ? Buffer<Char>::create(vm, length * 2) : Buffer<Char>::take_over(vm, left, length);
  if (is_rope) write_characters(left, buffer.characters);
  write_characters(right, buffer.characters + left->length());
  Slice* result = Slice::create(vm, buffer.characters, length, kGrowableFlags<Char>);
  result->room = buffer.capacity - length;
  return result;
}

// The common case of the above: Latin-1, and there is room.
[[gnu::always_inline]] inline String* append_in_place(Vm& vm, Slice* left, String* right, uint32_t length) {
  Slice* result = Slice::create(vm, left->characters_, length, String::kGrowable);
  result->room = left->room - right->length();
  left->flags &= ~String::kGrowable;
  copy_bytes(static_cast<Latin1*>(const_cast<void*>(left->characters_)) + left->length(), right->characters_,
             right->length());
  return result;
}

[[gnu::noinline]] String* concat_short_wide(Vm& vm, String* left, String* right, uint32_t length) {
  char16_t* characters = nullptr;
  String* result = allocate_string(vm, length, characters);
  left->flat_view().copy_to(characters);
  right->flat_view().copy_to(characters + left->length());
  return result;
}

}  // namespace

Result<String*> String::concat(Vm& vm, String* left, String* right) {
  if (left->empty()) return right;
  if (right->empty()) return left;
  uint32_t length = left->length_ + right->length_;
  uint16_t wide = (left->flags | right->flags) & kWide;

  if (length < kMinRopeLength) {
    if (wide != 0) return concat_short_wide(vm, left, right, length);
    Latin1* characters = nullptr;
    String* result = allocate_string(vm, length, characters);
    copy_bytes(characters, left->characters_, left->length_);
    copy_bytes(characters + left->length_, right->characters_, right->length_);
    return result;
  }
  if (length > kMaxLength) [[unlikely]]
    return vm.range_error("Invalid string length");

  bool is_growable = (left->flags & kGrowable) != 0;
  if (is_growable ? right->length_ <= kMaxEagerAppend : left->flags >= kAppendingDepth && length <= kMaxEagerFlatten) {
    if (wide != 0) return append_to_buffer<char16_t>(vm, left, right, length);
    if (is_growable && !right->is_rope() && right->length_ <= static_cast<Slice*>(left)->room) [[likely]]
      return append_in_place(vm, static_cast<Slice*>(left), right, length);
    return append_to_buffer<Latin1>(vm, left, right, length);
  }

  auto* rope = make_cell<Rope>(vm);
  rope->flags = static_cast<uint16_t>(((left->flags & kDepthMask) + kDepthUnit) | kRope | wide);
  rope->length_ = length;
  rope->characters_ = left;
  rope->right = right;
  return rope;
}

void String::flatten(Vm& vm) {
  if (is_rope()) is_wide() ? flatten_rope<char16_t>(vm, this) : flatten_rope<Latin1>(vm, this);
}

void String::copy_to(Latin1* target) const { write_characters(this, target); }

void String::copy_to(char16_t* target) const { write_characters(this, target); }

}  // namespace retrace
