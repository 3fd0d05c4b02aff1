#include <cmath>

#include "builtins/spec.h"
#include "host/inspect.h"
#include "runtime/proxy.h"

namespace retrace::host {

namespace {

constexpr double kDepthOfPercentO = 4;

Result<std::string> text_of(Vm& vm, Value value) { return TRY(to_string(vm, value))->view(vm).to_wtf8(); }

// Whether `%s` leaves the object to a method that the program gave it.
Result<bool> converts_itself(Vm& vm, Object* object) {
  while (object != nullptr && object->is<Proxy>()) object = static_cast<Proxy*>(object)->target;
  if (object == nullptr) return false;
  return object->is_callable() || TRY(object->get(vm, WellKnown::toPrimitive)).is<Closure>() ||
         TRY(object->get(vm, Atom::toString)).is<Closure>();
}

Result<std::string> format_as_json(Vm& vm, Value value) {
  Value stringify = TRY(vm.intrinsic(Intrinsic::JSON)->get(vm, vm.key("stringify")));
  Result<Value> json = call_function(vm, stringify, Value::undefined(), value);
  if (!json.threw()) return text_of(vm, json.value());
  Value error = vm.exception;
  if (vm.is_terminating() || !error.is_kind(CellKind::Error)) return Thrown{};
  vm.take_exception();
  if (TRY(text_of(vm, error)).find("circular structure") == std::string::npos) return vm.throw_value(error);
  return "[Circular]";
}

Result<Value> as_number(Vm& vm, char specifier, Value value) {
  if (value.is_symbol()) return Value::number(NAN);
  if (value.is_bigint() && specifier != 'f') return value;
  if (specifier == 'd') return Value::number(TRY(to_number(vm, value)));
  Object* parse = vm.intrinsic(specifier == 'i' ? Intrinsic::ParseInt : Intrinsic::ParseFloat);
  return call_function(vm, parse, Value::undefined(), value);
}

Result<std::string> format_one(Vm& vm, char specifier, Value value, InspectOptions options) {
  switch (specifier) {
    case 'j':
      return format_as_json(vm, value);
    case 'c':
      return "";
    case 'o':
      options.show_hidden = options.show_proxy = true;
      options.depth = kDepthOfPercentO;
      break;
    case 'O':
      break;
    case 's':
      if (value.is_string() || (value.is_object() && TRY(converts_itself(vm, value.as_object())))) {
        return text_of(vm, value);
      }
      options.depth = 0, options.compact = 3;
      options.colors = options.is_packed = false;
      break;
    default:
      value = TRY(as_number(vm, specifier, value));
      options.colors = false;
  }
  return inspect(vm, value, options);
}

// Drops from `values` those that the pattern uses.
Result<std::string> fill_pattern(Vm& vm, std::string_view pattern, std::span<const Value>& values,
                                 const InspectOptions& options) {
  constexpr std::string_view kSpecifiers = "sdifjoOc";
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i) {
    char specifier = pattern[i] == '%' && i + 1 < pattern.size() ? pattern[i + 1] : '\0';
    if (!values.empty() && kSpecifiers.find(specifier) != std::string_view::npos) {
      text += TRY(format_one(vm, specifier, values.front(), options));
      values = values.subspan(1);
      ++i;
    } else {
      text += pattern[i];
      if (specifier == '%') ++i;
    }
  }
  return text;
}

}  // namespace

Result<std::string> format_values(Vm& vm, std::span<const Value> values, const InspectOptions& options) {
  if (values.empty()) return "";
  Value first = values.front();
  values = values.subspan(1);
  std::string text = TRY(first.is_string() ? text_of(vm, first) : inspect(vm, first, options));
  if (first.is_string() && !values.empty()) text = TRY(fill_pattern(vm, text, values, options));
  for (Value value : values) {
    text += ' ';
    text += TRY(value.is_string() ? text_of(vm, value) : inspect(vm, value, options));
  }
  return text;
}

}  // namespace retrace::host
