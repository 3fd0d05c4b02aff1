#include <cmath>

#include "builtins/symbol.h"
#include "host/inspect.h"
#include "host/library.h"
#include "runtime/conversions.h"
#include "runtime/operations.h"

namespace retrace::host {

namespace {

enum class Option : uint8_t {
  ShowHidden,
  Depth,
  Colors,
  CustomInspect,
  ShowProxy,
  MaxArrayLength,
  MaxStringLength,
  BreakLength,
  Compact,
  Sorted,
  Getters,
  NumericSeparator,
  Stylize,
};

constexpr std::array kOptionNames{
    "showHidden",  "depth",   "colors", "customInspect", "showProxy",        "maxArrayLength", "maxStringLength",
    "breakLength", "compact", "sorted", "getters",       "numericSeparator", "stylize"};

struct InspectState : Managed {
  static InspectState& of(Vm& vm) { return vm.service<InspectState>(Vm::Service::Console); }

  void trace(gc::Marker& marker) const {
    marker.mark(exports), marker.mark(defaults), marker.mark(custom_key);
    for (String* name : names) marker.mark(name);
  }
  PropertyKey key(Vm& vm, size_t option) {
    if (names[option] == nullptr) names[option] = vm.intern(kOptionNames[option]), vm.write_barrier(this);
    return PropertyKey::from_word(names[option]);
  }

  Object* exports = nullptr;
  Object* defaults = nullptr;
  Symbol* custom_key = nullptr;
  std::array<String*, kOptionNames.size()> names{};
};

Result<double> to_limit(Vm& vm, Value value) {
  if (value.is_nullish()) return INFINITY;
  return to_number(vm, value);
}

InspectOptions::Getters to_getters(Vm& vm, Value value) {
  using enum InspectOptions::Getters;
  if (!value.is_string()) return value == Value::boolean(true) ? All : None;
  StringView text = value.as_string()->view(vm);
  return text == "get" ? WithoutSetter : text == "set" ? WithSetter : None;
}

Result<void> assign(Vm& vm, InspectOptions& options, Option option, Value value) {
  // clang-format off
  switch (option) {
    case Option::ShowHidden: options.show_hidden = to_boolean(value); break;
    case Option::Depth: options.depth = TRY(to_limit(vm, value)); break;
    case Option::Colors: options.colors = to_boolean(value); break;
    case Option::CustomInspect: options.custom_inspect = to_boolean(value); break;
    case Option::ShowProxy: options.show_proxy = to_boolean(value); break;
    case Option::MaxArrayLength: options.max_array_length = TRY(to_limit(vm, value)); break;
    case Option::MaxStringLength: options.max_string_length = TRY(to_limit(vm, value)); break;
    case Option::BreakLength: options.break_length = TRY(to_limit(vm, value)); break;
    case Option::Sorted: options.sorted = value; break;
    case Option::Getters: options.getters = to_getters(vm, value); break;
    case Option::NumericSeparator: options.numeric_separator = to_boolean(value); break;
    case Option::Stylize: options.stylize = value; break;
    case Option::Compact:
      options.is_packed = value == Value::boolean(true);
      options.compact = value.is_number() ? value.as_number() : 0;
      break;
  }
  // clang-format on
  return {};
}

Result<void> assign_all(Vm& vm, InspectOptions& options, Object* source) {
  InspectState& state = InspectState::of(vm);
  for (size_t option = 0; option < kOptionNames.size(); ++option) {
    PropertyKey key = state.key(vm, option);
    if (Property property = TRY(source->get_own(vm, key))) {
      Value value = property.is_accessor() ? TRY(source->get(vm, key)) : property.value;
      TRY(assign(vm, options, static_cast<Option>(option), value));
    }
  }
  return {};
}

}  // namespace

Result<InspectOptions> InspectOptions::create(Vm& vm, Value overrides) {
  InspectOptions options;
  if (Object* defaults = InspectState::of(vm).defaults) TRY(assign_all(vm, options, defaults));
  options.given = overrides.as_if<Object>();
  if (options.given != nullptr) TRY(assign_all(vm, options, options.given));
  return options;
}

Result<Object*> InspectOptions::to_object(Vm& vm) const {
  Value getter_choice = getters == Getters::WithoutSetter ? Value(vm.intern("get"))
                        : getters == Getters::WithSetter  ? Value(vm.intern("set"))
                                                          : Value::boolean(getters == Getters::All);
  const Value values[kOptionNames.size()]{
      Value::boolean(show_hidden),
      std::isinf(depth) ? Value::null() : Value::number(depth),
      Value::boolean(colors),
      Value::boolean(custom_inspect),
      Value::boolean(show_proxy),
      Value::number(max_array_length),
      Value::number(max_string_length),
      Value::number(break_length),
      compact == 0 ? Value::boolean(is_packed) : Value::number(compact),
      sorted,
      getter_choice,
      Value::boolean(numeric_separator),
      !colors && is_callable(stylize) ? stylize : TRY(inspect_module_export(vm, colors ? "paint" : "leavePlain")),
  };
  Object* object = Object::create(vm);
  if (given != nullptr) TRY(copy_data_properties(vm, object, given, {}));
  for (size_t option = 0; option < kOptionNames.size(); ++option) {
    object->put_own(vm, InspectState::of(vm).key(vm, option), values[option]);
  }
  return object;
}

Result<std::string> InspectOptions::paint(Vm& vm, std::string text, std::string_view style) const {
  if (!colors && !is_callable(stylize)) [[likely]]
    return text;
  // So that a number goes to a terminal, too, with no module loaded.
  if (colors && style == "number" && InspectState::of(vm).exports == nullptr) return "\x1b[33m" + text + "\x1b[39m";
  Value function = colors ? TRY(inspect_module_export(vm, "paint")) : stylize;
  Value painted = TRY(call_function(vm, function, Value::undefined(), TRY(text_to_value(vm, text)), vm.intern(style)));
  return TRY(to_string(vm, painted))->view(vm).to_wtf8();
}

void register_inspect_module(Vm& vm, Object* exports) {
  InspectState& state = InspectState::of(vm);
  state.defaults = exports->ordinary_get_own(vm, vm.key("defaultOptions")).value.as_object();
  state.exports = exports;
  vm.write_barrier(&state);
}

Result<Value> inspect_module_export(Vm& vm, std::string_view name) {
  InspectState& state = InspectState::of(vm);
  if (state.exports == nullptr) TRY(require_library(vm, "internal/inspect"));
  return state.exports->get(vm, vm.key(name));
}

PropertyKey custom_inspect_key(Vm& vm) {
  InspectState& state = InspectState::of(vm);
  if (state.custom_key == nullptr) {
    state.custom_key = registered_symbol(vm, vm.intern("nodejs.util.inspect.custom"));
    vm.write_barrier(&state);
  }
  return state.custom_key;
}

Result<Value> text_to_value(Vm& vm, std::string_view text) {
  if (text.size() > String::kMaxLength) return vm.range_error("Invalid string length");
  return String::from_utf8(vm, text);
}

}  // namespace retrace::host
