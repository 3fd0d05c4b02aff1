// Concatenation makes a copy if the result is short, and otherwise a rope. Flattening a rope puts it in a StringBuffer,
// and builds around its longest piece if that is at the edge of one already.
//
// A buffer that has no room for that is outgrown, which happens to it only once, and the next has room in proportion to
// its contents. So adding at either end takes amortized time in proportion to what is added, even if the string is read
// after each step, or loses characters at its other end.
#include <algorithm>
#include <utility>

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

// Recurses only into the shorter half, so at most 30 deep. The piece at `skipped` is in place already.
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

// Sizes are in bytes. The room is at the sides that `growth` names.
StringBuffer* create_buffer(Vm& vm, size_t used, size_t room, uint16_t growth) {
  size_t size = gc::Heap::usable_size(sizeof(StringBuffer) + used + room) - sizeof(StringBuffer);
  auto* buffer = make_cell<StringBuffer>(vm, size);
  auto* first = const_cast<uint8_t*>(buffer->first());
  size_t front_room = (growth & StringBuffer::kGrewAtFront) == 0  ? 0
                      : (growth & StringBuffer::kGrewAtBack) == 0 ? size - used
                                                                  : (size - used) / 4 * sizeof(char16_t);
  buffer->flags = growth;
  buffer->used_begin = first + front_room;
  buffer->used_end = buffer->used_begin + used;
  buffer->limit = first + size;
  return buffer;
}

// Where a new string's characters go.
template <typename Char>
struct Place {
  static constexpr uint16_t kFlags = String::kGrowable | (sizeof(Char) == 2 ? String::kWide : 0);

  static Place create(Vm& vm, size_t length, size_t room, uint16_t growth) {
    room = std::min(room, String::kMaxLength - length);
    StringBuffer* buffer = create_buffer(vm, length * sizeof(Char), room * sizeof(Char), growth);
    return {buffer, reinterpret_cast<Char*>(buffer->used_begin), nullptr};
  }

  // For a string that is `core` with that many characters before and after it.
  static Place around(Vm& vm, String* core, size_t before, size_t after) {
    size_t length = before + core->length() + after;
    Slice* old = as_growable(core);
    if (old == nullptr || (before > 0 && !old->reaches_front()) || (after > 0 && !old->reaches_back())) {
      return create(vm, length, 0, 0);
    }
    StringBuffer* buffer = old->buffer;
    buffer->flags |= (before > 0 ? StringBuffer::kGrewAtFront : 0) | (after > 0 ? StringBuffer::kGrewAtBack : 0);
    if (old->flags == kFlags && before * sizeof(Char) <= static_cast<size_t>(buffer->used_begin - buffer->first()) &&
        after * sizeof(Char) <= static_cast<size_t>(buffer->limit - old->end())) {
      buffer->used_begin -= before * sizeof(Char);
      buffer->used_end += after * sizeof(Char);
      auto* written = static_cast<Char*>(const_cast<void*>(old->characters_));
      return {buffer, written - before, written};
    }
    buffer->used_begin = buffer->used_end = nullptr;
    return create(vm, length, std::max<size_t>(length, core->length() * 2) - length, buffer->flags);
  }

  StringBuffer* buffer;
  Char* characters;
  const Char* written;  // Where the core is, if it could stay there.
};

template <typename Char>
void flatten_rope(Vm& vm, String* rope) {
  String* core = rope;
  uint32_t before = 0;
  while (core->is_rope()) {
    String* left = static_cast<Rope*>(core)->left();
    String* right = static_cast<Rope*>(core)->right;
    core = left->length() >= right->length() ? left : right;
    if (left->length() < right->length()) before += left->length();
  }
  auto place = Place<Char>::around(vm, core, before, rope->length() - before - core->length());
  write_characters(rope, place.characters, place.written);
  rope->flags = place.kFlags;
  rope->characters_ = place.characters;
  static_cast<Slice*>(rope)->buffer = place.buffer;
  vm.write_barrier(rope);
}

template <typename Char>
[[gnu::noinline]] String* append_to_buffer(Vm& vm, String* left, String* right, uint32_t length) {
  auto place = left->is_rope() ? Place<Char>::create(vm, length, length, StringBuffer::kGrewAtBack)
                               : Place<Char>::around(vm, left, 0, right->length());
  write_characters(left, place.characters, place.written);
  write_characters(right, place.characters + left->length());
  return Slice::create(vm, place.characters, length, place.kFlags, place.buffer);
}

// The common case of the above: Latin-1, and there is room.
[[gnu::always_inline]] inline String* append_in_place(Vm& vm, Slice* left, String* right, uint32_t length) {
  StringBuffer* buffer = left->buffer;
  Slice* result = Slice::create(vm, left->characters_, length, String::kGrowable, buffer);
  buffer->flags |= StringBuffer::kGrewAtBack;
  copy_bytes(std::exchange(buffer->used_end, buffer->used_end + right->length()), right->characters_, right->length());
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

  Slice* growable = as_growable(left);
  if (growable != nullptr ? right->length_ <= kMaxEagerAppend && growable->reaches_back()
                          : left->flags >= kAppendingDepth && length <= kMaxEagerFlatten) {
    if (wide != 0) return append_to_buffer<char16_t>(vm, left, right, length);
    if (growable != nullptr && !right->is_rope() &&
        right->length_ <= growable->buffer->limit - growable->buffer->used_end) [[likely]]
      return append_in_place(vm, growable, right, length);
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
