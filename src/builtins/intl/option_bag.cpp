#include "builtins/intl/option_bag.h"

#include <cmath>

#include "builtins/intl/language_tag.h"
#include "runtime/conversions.h"

namespace retrace::intl {

Result<OptionBag> OptionBag::coerce(Vm& vm, Value options, const char* owner) {
  return OptionBag(vm, options.is_undefined() ? nullptr : TRY(to_object(vm, options)), owner);
}

Result<OptionBag> OptionBag::require(Vm& vm, Value options, const char* owner) {
  if (!options.is_undefined() && !options.is_object())
    return vm.type_error("The options of {} must be an object", owner);
  return coerce(vm, options, owner);
}

Result<Value> OptionBag::get(const char* name) const {
  if (object_ == nullptr) return Value::undefined();
  return object_->get(*vm_, vm_->key(name));
}

Result<std::optional<bool>> OptionBag::flag(const char* name) const {
  Value value = TRY(get(name));
  if (value.is_undefined()) return std::nullopt;
  return to_boolean(value);
}

Result<std::optional<std::string>> OptionBag::text(const char* name) const {
  Value value = TRY(get(name));
  if (value.is_undefined()) return std::nullopt;
  return TRY(to_string(*vm_, value))->view(*vm_).to_utf8();
}

Result<std::optional<std::string>> OptionBag::keyword_value(const char* name) const {
  std::optional<std::string> value = TRY(text(name));
  if (!value) return std::nullopt;
  if (!is_keyword_value(*value)) return vm_->range_error("Invalid {} : {}", name, *value);
  return to_lower_case(*value);
}

Result<void> OptionBag::read_locale_matcher() const {
  TRY(choice("localeMatcher", {"lookup", "best fit"}));
  return {};
}

Result<std::string_view> OptionBag::to_choice(const char* name, Value value, Choices choices,
                                              std::string_view fallback) const {
  if (value.is_undefined()) return fallback;
  StringView given = TRY(to_string(*vm_, value))->view(*vm_);
  for (std::string_view candidate : choices) {
    if (given == candidate) return candidate;
  }
  return out_of_range(name, given.to_utf8());
}

Thrown OptionBag::out_of_range(const char* name, const std::string& given) const {
  return vm_->range_error("Value {} out of range for {} options property {}", given, owner_, name);
}

Result<std::optional<int>> OptionBag::to_number(const char* name, Value value, int min, int max) const {
  if (value.is_undefined()) return std::nullopt;
  double number = TRY(retrace::to_number(*vm_, value));
  if (!(number >= min && number <= max)) return vm_->range_error("{} value is out of range.", name);
  return static_cast<int>(std::floor(number));
}

}  // namespace retrace::intl
