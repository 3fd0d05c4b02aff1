// A JavaScript value that C++ holds. It keeps its string or object alive for as long as it exists, wherever it is
// stored. Numbers, booleans, null and undefined belong to no engine, and cost nothing to make or copy.
//
// A value may outlive its engine. It is then undefined, and using it gives an error.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "retrace/result.h"

namespace retrace::api {

class Realm;

namespace detail {

class Core;

// A value as the engine encodes it, which is what lets numbers cross without a call.
using Word = uint64_t;
inline constexpr Word kNumberTag = 0xfffe'0000'0000'0000, kNan = 0x7ff8'0000'0000'0000;
inline constexpr Word kNull = 0x2, kFalse = 0x6, kTrue = 0x7, kUndefined = 0xa;

constexpr bool is_in_heap(Word word) { return (word & (kNumberTag | kNull)) == 0; }

}  // namespace detail

enum class Type : uint8_t { Undefined, Null, Boolean, Number, String, Symbol, BigInt, Object, Function };

class Value {
 public:
  Value() = default;  // Undefined.
  Value(std::nullptr_t) : word_(detail::kNull) {}
  Value(std::same_as<bool> auto truth) : word_(truth ? detail::kTrue : detail::kFalse) {}
  Value(std::same_as<int32_t> auto integer) : word_(detail::kNumberTag | static_cast<uint32_t>(integer)) {}
  Value(std::same_as<double> auto number) : word_(std::bit_cast<detail::Word>(number)) {
    // By its bits, so that a program built with -ffast-math cannot pass off a NaN as a pointer.
    constexpr detail::Word kInfinity = 0x7ff0'0000'0000'0000;
    word_ = (word_ << 1 > kInfinity << 1 ? detail::kNan : word_) - detail::kNumberTag;
  }

  Value(const Value& other) : word_(other.word_) {
    if (other.core_ != nullptr) share(other);
  }
  Value(Value&& other) noexcept
      : word_(std::exchange(other.word_, detail::kUndefined)),
        core_(std::exchange(other.core_, nullptr)),
        slot_(other.slot_) {}
  Value& operator=(Value other) noexcept {
    std::swap(word_, other.word_), std::swap(core_, other.core_), std::swap(slot_, other.slot_);
    return *this;
  }
  ~Value() {
    if (core_ != nullptr) release(core_, slot_);
  }

  Type type() const;
  bool is_nullish() const { return word_ == detail::kUndefined || word_ == detail::kNull; }

  // Here and below, T and the arguments are whatever retrace::Convert knows. Nothing is coerced: "1" is no double.
  template <typename T>
  [[nodiscard]] Result<T> as() const;
  [[nodiscard]] Result<std::string> to_string() const;  // As String(value) does.
  [[nodiscard]] Result<std::string> to_json() const;
  // The elements of a typed array of T, in place. For std::byte, the bytes of any typed array or ArrayBuffer. They stay
  // there while this value exists, unless a script detaches or shrinks the buffer.
  template <typename T>
  [[nodiscard]] Result<std::span<T>> view() const;

  template <typename T = Value>
  [[nodiscard]] Result<T> get(std::string_view key) const;
  template <typename T>
  Result<void> set(std::string_view key, T&& value) const;

  template <typename T = Value, typename... Given>
  [[nodiscard]] Result<T> call(Given&&... arguments) const;
  template <typename T = Value, typename... Given>
  [[nodiscard]] Result<T> call_method(std::string_view key, Given&&... arguments) const;
  template <typename T = Value, typename... Given>
  [[nodiscard]] Result<T> construct(Given&&... arguments) const;

  // Runs the queued jobs, and gives what this promise has settled to. It is an error if that is still pending. Any
  // other value gives itself.
  template <typename T = Value>
  [[nodiscard]] Result<T> await() const;
  bool is_pending() const;

 private:
  friend struct detail::Access;

  void share(const Value& other);
  static void release(detail::Core* core, uint32_t slot);

  detail::Word word_ = detail::kUndefined;
  detail::Core* core_ = nullptr;  // Null unless the word is in the heap.
  uint32_t slot_ = 0;             // Among the core's roots.
};

namespace detail {

struct Access {
  static Word word(const Value& value) { return value.word_; }
  static Core* core(const Value& value) { return value.core_; }
  static uint32_t slot(const Value& value) { return value.slot_; }
  static Value value(Word word, Core* core = nullptr, uint32_t slot = 0) {
    Value made;
    made.word_ = word, made.core_ = core, made.slot_ = slot;
    return made;
  }
  static const ErrorDetails& details(const Error& error) { return *error.details_; }
  static Error error(std::shared_ptr<const ErrorDetails> details) { return Error(std::move(details)); }
  static Realm realm(Value global);
};

}  // namespace detail

}  // namespace retrace::api
