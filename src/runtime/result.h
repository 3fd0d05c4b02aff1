// A value, or the fact that something was thrown; the thrown value waits in the Vm. TRY is the specification's `?`.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "runtime/value.h"

namespace retrace {

struct [[nodiscard]] Thrown {};

template <typename T>
class [[nodiscard]] Result {
 public:
  Result(Thrown) : threw_(true) {}
  template <std::convertible_to<T> U = T>
  Result(U&& value) : value_(std::forward<U>(value)) {}

  bool threw() const { return threw_; }
  T value() { return std::move(value_); }

 private:
  T value_{};
  bool threw_ = false;
};

template <typename T>
class [[nodiscard]] Result<T*> {
 public:
  Result(Thrown) : value_(reinterpret_cast<T*>(Value::kThrown)) {}
  Result(T* value) : value_(value) {}
  template <std::derived_from<T> U>
  Result(Result<U*> other) : value_(other.value()) {}

  bool threw() const { return reinterpret_cast<uintptr_t>(value_) == Value::kThrown; }
  T* value() const { return value_; }

 private:
  T* value_;
};

template <>
class [[nodiscard]] Result<Value> {
 public:
  Result(Thrown) : value_(Value::from_bits(Value::kThrown)) {}
  Result(Value value) : value_(value) {}
  Result(const Cell* cell) : value_(cell) {}
  template <std::derived_from<Cell> U>
  Result(Result<U*> other) : value_(other.value()) {}

  bool threw() const { return value_.bits() == Value::kThrown; }
  Value value() const { return value_; }

 private:
  Value value_;
};

// Succeed with `return {};`. The same word as a Result<Value>, so compiled code tests both alike.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Thrown) : bits_(Value::kThrown) {}

  bool threw() const { return bits_ == Value::kThrown; }
  void value() const {}

 private:
  uint64_t bits_ = 0;
};

}  // namespace retrace

#define TRY(...)                         \
  __extension__({                        \
    auto try_result = (__VA_ARGS__);     \
    if (try_result.threw()) [[unlikely]] \
      return ::retrace::Thrown{};        \
    try_result.value();                  \
  })
