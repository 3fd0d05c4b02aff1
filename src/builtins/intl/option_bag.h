// Reads an `options` argument. https://tc39.es/ecma402/#sec-abstract-operations
//
// A choice is given back as the string literal that it matched, and as an empty view when it is absent.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/vm.h"

namespace retrace::intl {

using Choices = std::initializer_list<std::string_view>;

class OptionBag {
 public:
  OptionBag() = default;

  // `owner` names the constructor in messages.
  static Result<OptionBag> coerce(Vm& vm, Value options, const char* owner);   // CoerceOptionsToObject.
  static Result<OptionBag> require(Vm& vm, Value options, const char* owner);  // GetOptionsObject.

  Result<Value> get(const char* name) const;
  Result<std::optional<bool>> flag(const char* name) const;
  Result<std::optional<std::string>> text(const char* name) const;
  // A calendar, a collation or a numbering system, in lower case.
  Result<std::optional<std::string>> keyword_value(const char* name) const;
  Result<std::string_view> choice(const char* name, Choices choices, std::string_view fallback = {}) const {
    return to_choice(name, TRY(get(name)), choices, fallback);
  }
  Result<std::optional<int>> number(const char* name, int min, int max) const {
    return to_number(name, TRY(get(name)), min, max);
  }
  // Either algorithm of the specification may be the plain lookup, so the choice is only checked.
  Result<void> read_locale_matcher() const;

  // For a value that was read earlier.
  Result<std::string_view> to_choice(const char* name, Value value, Choices choices, std::string_view fallback) const;
  Result<std::optional<int>> to_number(const char* name, Value value, int min, int max) const;
  Thrown out_of_range(const char* name, const std::string& given) const;

 private:
  OptionBag(Vm& vm, Object* object, const char* owner) : vm_(&vm), object_(object), owner_(owner) {}

  Vm* vm_ = nullptr;
  Object* object_ = nullptr;  // Null if there are no options.
  const char* owner_ = nullptr;
};

}  // namespace retrace::intl
