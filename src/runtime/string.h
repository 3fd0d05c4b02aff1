// Strings are Latin-1 or UTF-16, and flat or a rope.
//
// A flat string points at its characters, wherever they are: just after it, inside another string (a slice), in a
// Bytes cell or in the binary. That pointer alone keeps them alive, also from a C++ local. Flattening turns a rope into
// a flat string in place. An atom is a flat string that is the only atom with its contents, so atoms compare by
// address. A wide string may happen to hold only Latin-1 characters.
//
// A string that was built by concatenation is growable: there may be unused room at either end of its characters.
// Appending writes there at once, so a loop of `s += x` keeps no rope alive. See string_concat.cpp.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "runtime/field.h"
#include "runtime/result.h"

namespace retrace {

using Latin1 = uint8_t;

// The characters of a flat string.
class StringView {
 public:
  constexpr StringView() = default;
  constexpr StringView(const void* data, uint32_t length, bool is_wide)
      : data_(data), length_(length), is_wide_(is_wide) {}
  StringView(std::span<const Latin1> text) : StringView(text.data(), static_cast<uint32_t>(text.size()), false) {}
  StringView(std::span<const char16_t> text) : StringView(text.data(), static_cast<uint32_t>(text.size()), true) {}
  constexpr StringView(std::string_view latin1)
      : StringView(latin1.data(), static_cast<uint32_t>(latin1.size()), false) {}
  constexpr StringView(const char* latin1) : StringView(std::string_view(latin1)) {}

  const void* data() const { return data_; }
  uint32_t length() const { return length_; }
  bool empty() const { return length_ == 0; }
  bool is_wide() const { return is_wide_; }
  std::span<const Latin1> latin1() const { return {static_cast<const Latin1*>(data_), length_}; }
  std::span<const char16_t> utf16() const { return {static_cast<const char16_t*>(data_), length_}; }
  char16_t operator[](size_t index) const { return is_wide_ ? utf16()[index] : latin1()[index]; }
  StringView substring(uint32_t start, uint32_t length) const {
    return {static_cast<const uint8_t*>(data_) + (size_t{start} << static_cast<int>(is_wide_)), length, is_wide_};
  }
  // Calls a generic lambda with the span of whichever width this is.
  template <typename Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    return is_wide_ ? visitor(utf16()) : visitor(latin1());
  }

  bool fits_latin1() const;
  void copy_to(Latin1* target) const;  // Only if it fits.
  void copy_to(char16_t* target) const;

  bool operator==(StringView other) const;
  int compare(StringView other) const;  // By code units.
  std::string to_utf8() const;          // A lone surrogate becomes U+FFFD.
  std::string to_wtf8() const;          // A lone surrogate is kept.
  std::u16string to_utf16() const;

 private:
  const void* data_ = nullptr;
  uint32_t length_ = 0;
  bool is_wide_ = false;
};

class String : public CellOf<CellKind::String> {
 public:
  static constexpr uint32_t kMaxLength = (1U << 30) - 25;
  static constexpr uint16_t kRope = 1, kWide = 2, kAtom = 4;
  static constexpr uint16_t kArrayIndex = 8;  // Of an atom: it spells an array index, so it is not itself a key.
  static constexpr uint16_t kGrowable = 16;   // The top byte of a rope's flags counts the ropes down its left side.

  static String* create(Vm& vm, StringView text);  // Copies; at most kMaxLength.
  static String* from_utf8(Vm& vm, std::string_view wtf8);
  // For the caller to fill, through `characters`. At most kMaxLength.
  static String* allocate(Vm& vm, uint32_t length, Latin1*& characters);
  static String* allocate(Vm& vm, uint32_t length, char16_t*& characters);
  static String* from_code_unit(Vm& vm, char16_t unit);
  static String* empty_string();
  static Result<String*> concat(Vm& vm, String* left, String* right);
  static String* substring(Vm& vm, String* text, uint32_t start, uint32_t length);
  static bool equals(Vm& vm, String* left, String* right);

  uint32_t length() const { return length_; }
  bool empty() const { return length_ == 0; }
  bool is_rope() const { return (flags & kRope) != 0; }
  bool is_wide() const { return (flags & kWide) != 0; }
  bool is_atom() const { return (flags & kAtom) != 0; }

  StringView view(Vm& vm) {
    if (is_rope()) [[unlikely]]
      flatten(vm);
    return flat_view();
  }
  StringView flat_view() const { return {characters_, length_, is_wide()}; }
  void flatten(Vm& vm);
  // These leave a rope as it is. The first is only for a string that is not wide.
  void copy_to(Latin1* target) const;
  void copy_to(char16_t* target) const;
  uint32_t hash(Vm& vm) { return hash_ != 0 ? hash_ : compute_hash(vm); }  // The same for either width.
  uint32_t atom_hash() const { return hash_; }

  void trace(gc::Marker& marker) const;

  // Public for the constant strings and for compiled code.
  uint32_t length_;
  uint32_t hash_;           // Zero until computed.
  const void* characters_;  // In a rope, the left half; the right one follows this struct.

 private:
  uint32_t compute_hash(Vm& vm);
};

// The atoms of one character, in the binary.
struct SingleCharacterStrings {
  String strings[256];
};
extern const SingleCharacterStrings kSingleCharacterStrings;

// Builds a string piece by piece, in Latin-1 for as long as it can. Passing kMaxLength is reported by finish().
class StringBuilder {
 public:
  explicit StringBuilder(Vm& vm) : vm_(vm) {}
  StringBuilder(const StringBuilder&) = delete;
  StringBuilder& operator=(const StringBuilder&) = delete;

  void append(char16_t unit) {
    if (length_ < capacity_ && !is_wide_ && unit <= 0xff) [[likely]] {
      data_[length_++] = static_cast<Latin1>(unit);
    } else {
      append_slowly(unit);
    }
  }
  void append(StringView text);
  void append(String* text);
  void append_code_point(char32_t code_point);
  void reserve(size_t additional);
  // Where up to `count` Latin-1 characters can be written directly, before commit(). Null if there is no such room yet.
  Latin1* room_for(size_t count) { return !is_wide_ && count <= capacity_ - length_ ? data_ + length_ : nullptr; }
  void commit(const Latin1* end) { length_ = static_cast<size_t>(end - data_); }
  void truncate(size_t length) { length_ = length; }
  size_t length() const { return length_; }
  bool overflowed() const { return overflowed_; }
  Result<String*> finish();

 private:
  static constexpr size_t kInlineCapacity = 128;

  void append_slowly(char16_t unit);
  bool make_room(size_t additional, bool needs_wide);
  template <typename Text>
  void append_text(const Text& text, bool needs_wide);

  Vm& vm_;
  uint8_t* data_ = inline_;  // Later, inside a Bytes cell.
  size_t length_ = 0;
  size_t capacity_ = kInlineCapacity;  // In characters.
  bool is_wide_ = false;
  bool overflowed_ = false;
  alignas(char16_t) uint8_t inline_[kInlineCapacity];
};

}  // namespace retrace
