// https://nodejs.org/api/util.html#utilinspectobject-options and #utilformatformat-args. Text is WTF-8.
//
// All of it is C++, so printing a value loads no library module. lib/internal/inspect.js holds what a program may
// change (the default options and the colours), and is asked about them only once it is loaded.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "runtime/vm.h"

namespace retrace::host {

// It holds values, so it lives on the stack.
struct InspectOptions {
  enum class Getters : uint8_t { None, All, WithoutSetter, WithSetter };

  // `util.inspect.defaultOptions`, and then what `overrides` has, if that is an object.
  static Result<InspectOptions> create(Vm& vm, Value overrides = Value::undefined());
  Result<Object*> to_object(Vm& vm) const;  // As a custom inspector is given them.

  Result<std::string> paint(Vm& vm, std::string text, std::string_view style) const;

  double depth = 2;  // Objects nested deeper are only named.
  double max_array_length = 100;
  double max_string_length = 10000;
  double break_length = 80;
  double compact = 3;      // How many of the innermost levels may share a line.
  bool is_packed = false;  // `compact: true`: braces get no line of their own.
  bool show_hidden = false;
  bool show_proxy = false;
  bool colors = false;
  bool custom_inspect = true;
  bool numeric_separator = false;
  Getters getters = Getters::None;
  Value sorted = Value::boolean(false);  // Or true, or a comparator.
  Value stylize = Value::undefined();
  Object* given = nullptr;  // May have options that only a custom inspector knows.
};

// Takes the exports of lib/internal/inspect.js.
void register_inspect_module(Vm& vm, Object* exports);
Result<Value> inspect_module_export(Vm& vm, std::string_view name);  // Loads it if need be.
PropertyKey custom_inspect_key(Vm& vm);

// Proxy traps do not run, and neither do getters unless the options say so.
Result<std::string> inspect(Vm& vm, Value value, const InspectOptions& options);
Result<std::string> inspect(Vm& vm, Value value);

Result<std::string> format_values(Vm& vm, std::span<const Value> values, const InspectOptions& options);

// Puts spaces after each line break.
std::string indent_lines(std::string text, size_t width);
// The cells of a terminal that the text takes. Colour codes take none.
size_t display_width(std::string_view text);
Result<Value> text_to_value(Vm& vm, std::string_view text);  // Throws if it is too long for a string.

}  // namespace retrace::host
