// Errors are values. Nothing in this API throws a C++ exception.
#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

namespace retrace::api {

class Value;

namespace detail {
struct Access;  // How the library reaches the private members of these classes.
struct ErrorDetails;
}  // namespace detail

// What a script threw, or why it was stopped, or what a bound function wants thrown.
class Error {
 public:
  enum class Kind : uint8_t { Exception, TimeLimit, HeapLimit, Interrupted };  // Scripts can catch only the first.

  // A script sees an instance of the built-in class with this name, or else an Error that has the name.
  explicit Error(std::string message, std::string name = "Error");

  Kind kind() const;
  const std::string& name() const;  // Empty if what was thrown has none.
  const std::string& message() const;
  const std::string& stack() const;  // Its `stack` property. Without one, the name and the message.
  const std::string& file() const;   // Where it arose. Empty if not in a script, and then these two are zero.
  uint32_t line() const;
  uint32_t column() const;
  Value thrown() const;  // Undefined unless a script threw it.

 private:
  friend struct detail::Access;
  explicit Error(std::shared_ptr<const detail::ErrorDetails> details) : details_(std::move(details)) {}

  std::shared_ptr<const detail::ErrorDetails> details_;
};

namespace detail {
[[noreturn]] void abort_on(const Error& error);
}

// A T, or an Error. Asking for the T of an error prints the error and aborts.
template <typename T>
class Result {
 public:
  Result(Error error) : error_(std::move(error)) {}
  template <std::convertible_to<T> U = T>
  Result(U&& value) : value_(std::in_place, std::forward<U>(value)) {}

  explicit operator bool() const { return !error_; }
  const Error& error() const { return error_.value(); }

  T& operator*() & { return check(), *value_; }
  const T& operator*() const& { return check(), *value_; }
  T operator*() && { return check(), std::move(*value_); }
  T* operator->() { return &**this; }
  const T* operator->() const { return &**this; }
  T value_or(T fallback) const { return value_.value_or(std::move(fallback)); }

 private:
  void check() const {
    if (error_) detail::abort_on(*error_);
  }

  std::optional<T> value_;
  std::optional<Error> error_;
};

template <>
class Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_; }
  const Error& error() const { return error_.value(); }
  void operator*() const {
    if (error_) detail::abort_on(*error_);
  }

 private:
  std::optional<Error> error_;
};

}  // namespace retrace::api
