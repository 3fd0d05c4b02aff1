#include "host/inspect_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "builtins/date.h"
#include "builtins/date_text.h"
#include "host/reflection.h"
#include "runtime/code.h"
#include "runtime/conversions.h"
#include "runtime/number.h"
#include "runtime/operations.h"
#include "runtime/ordered_table.h"
#include "runtime/proxy.h"
#include "runtime/typed_array.h"

namespace retrace::host {

namespace {

Result<std::string> function_name(Vm& vm, Object* function) {
  if (function->is<Proxy>()) return "";
  return text_or_nothing(vm, TRY(function->get(vm, Atom::name)));
}

// The name of the nearest `constructor` that the object is an instance of. Empty if there is none.
Result<std::string> constructor_name(Vm& vm, Object* object) {
  for (Object* holder = object->shape(vm)->prototype(); holder != nullptr && !holder->is<Proxy>();
       holder = holder->shape(vm)->prototype()) {
    if (holder == vm.realm->existing_intrinsic(Intrinsic::ObjectPrototype)) return "Object";
    Property constructor = TRY(holder->get_own(vm, Atom::constructor));
    if (!constructor || !is_callable(constructor.value)) continue;
    std::string name = TRY(function_name(vm, constructor.value.as_object()));
    if (name.empty()) continue;
    Value prototype = TRY(constructor.value.as_object()->get(vm, Atom::prototype));
    if (prototype.is_object() && inherits_from(vm, object, prototype.as_object())) return name;
  }
  return "";
}

Result<Appearance> appearance_of(Vm& vm, Object* object, bool is_bare) {
  auto if_has = [&](PropertyKey key, Appearance appearance) -> Result<Appearance> {
    return is_bare || TRY(object->has(vm, key)) ? appearance : Appearance::Plain;
  };
  if (object->is_callable()) return Appearance::Function;
  if (is_error_like(vm, object)) return Appearance::Error;
  if (object->is<PrimitiveObject>()) return Appearance::Leaf;
  switch (object->kind) {
    case CellKind::Array:
      return if_has(WellKnown::iterator, Appearance::Array);
    case CellKind::TypedArray:
      return if_has(WellKnown::iterator, Appearance::TypedArray);
    case CellKind::Map:
    case CellKind::Set:
      return if_has(WellKnown::iterator, Appearance::Table);
    case CellKind::MapIterator:
    case CellKind::SetIterator:
      return Appearance::TableIterator;
    case CellKind::Date:
    case CellKind::RegExp:
      return Appearance::Leaf;
    default:
      return Appearance::Plain;
  }
}

Result<std::string> show_function(Vm& vm, Object* function, const ClassName& class_name) {
  const bytecode::FunctionInfo* info = function->is<Closure>() ? static_cast<Closure*>(function)->code->info : nullptr;
  std::string tag = class_name.tag.empty() ? "" : " [" + class_name.tag + ']';
  if (info != nullptr && info->is_class()) {
    std::string name = text_or_nothing(vm, TRY(function->get_own(vm, Atom::name)).value);
    Object* parent = function->shape(vm)->prototype();
    std::string parent_name = parent != nullptr ? TRY(function_name(vm, parent)) : "[null prototype]";
    return fmt::format("[class {}{}{}{}]", name.empty() ? "(anonymous)" : name, tag,
                       parent_name.empty() ? "" : " extends ", parent_name);
  }
  std::string name = TRY(function_name(vm, function));
  std::string type = fmt::format("{}{}Function", info != nullptr && info->is_async ? "Async" : "",
                                 info != nullptr && info->is_generator ? "Generator" : "");
  return fmt::format("[{}{}{}]{}{}", type, class_name.constructor ? "" : " (null prototype)",
                     name.empty() ? " (anonymous)" : ": " + name,
                     class_name.constructor.value_or(type) == type ? "" : ' ' + *class_name.constructor, tag);
}

// A boxed primitive, a date or a regular expression.
Result<void> show_leaf(Vm& vm, Object* object, const ClassName& name, const InspectOptions& options, Listing& listing) {
  bool is_usual = name.constructor == name.kind;
  if (object->is<PrimitiveObject>()) {
    Value primitive = static_cast<PrimitiveObject*>(object)->primitive;
    InspectOptions plain = options;
    plain.colors = false, plain.stylize = Value::undefined();
    listing.base =
        fmt::format("[{}{}: {}]{}", name.kind, is_usual ? "" : " (" + name.constructor.value_or("null prototype") + ')',
                    TRY(show_primitive(vm, primitive, plain)), name.tag.empty() ? "" : " [" + name.tag + ']');
    std::span<const Latin1> style = type_of(primitive)->flat_view().latin1();
    listing.base_style = {reinterpret_cast<const char*>(style.data()), style.size()};
    return {};
  }
  if (!is_usual || !name.tag.empty()) listing.base = name.prefix();
  if (auto* date = Value(object).as_if<Date>()) {
    listing.base += text_or_nothing(vm, format_date(vm, date->time, DateFormat::Iso));
    listing.base_style = "date";
    return {};
  }
  Value source = TRY(builtin_getter(vm, Intrinsic::RegExpPrototype, "source", object));
  std::string text = '/' + text_or_nothing(vm, source) + '/' + regexp_flags(object);
  listing.base += TRY(options.paint(vm, std::move(text), "regexp"));
  return {};
}

// Cut short if very long, and with one literal for each line if it does not fit on one.
Result<std::string> show_string(Vm& vm, StringView text, const InspectOptions& options, size_t indentation) {
  constexpr uint32_t kMinWrappedLength = 17;
  uint32_t omitted = 0;
  if (text.length() > options.max_string_length) {
    omitted = text.length() - static_cast<uint32_t>(std::max(options.max_string_length, 0.0));
    text = text.substring(0, text.length() - omitted);
  }
  bool wraps = !options.is_packed && text.length() >= kMinWrappedLength &&
               static_cast<double>(text.length() + indentation + 4) > options.break_length;
  std::string shown;
  uint32_t start = 0;
  for (uint32_t end = 1; wraps && end < text.length(); ++end) {
    if (text[end - 1] != '\n') continue;
    shown += TRY(options.paint(vm, quote(text.substring(start, end - start)), "string"));
    shown.append(" +\n").append(indentation + 2, ' ');
    start = end;
  }
  std::string last = TRY(options.paint(vm, quote(text.substring(start, text.length() - start)), "string"));
  shown = start == 0 ? std::move(last) : shown + last;
  if (omitted > 0) shown += "... " + count_of(omitted, "more character");
  return shown;
}

}  // namespace

Result<ClassName> ClassName::of(Vm& vm, Object* object, const InspectOptions& options) {
  ClassName name{.constructor = {}, .kind = builtin_class_name(*object), .tag = {}};
  if (Object* prototype = object->shape(vm)->prototype()) {
    name.constructor = TRY(constructor_name(vm, object));
    if (name.constructor->empty()) {
      TRY(vm.check_stack());
      InspectOptions brief{.depth = -1, .custom_inspect = false};
      name.constructor = fmt::format("{} <{}>", name.kind, TRY(inspect(vm, prototype, brief)));
    }
  }
  Property own_tag = TRY(object->get_own(vm, WellKnown::toStringTag));
  if (!own_tag || !(own_tag.is_enumerable() || options.show_hidden)) {
    name.tag = text_or_nothing(vm, TRY(object->get(vm, WellKnown::toStringTag)));
  }
  if (name.constructor ? name.tag == *name.constructor : name.tag == name.kind) name.tag.clear();
  name.appearance = TRY(appearance_of(vm, object, !name.constructor));
  return name;
}

std::string ClassName::prefix(std::string_view size) const {
  std::string text =
      constructor ? fmt::format("{}{} ", *constructor, size) : fmt::format("[{}{}: null prototype] ", kind, size);
  return tag.empty() ? text : text + '[' + tag + "] ";
}

std::string ClassName::in_brackets() const {
  std::string text = prefix();
  text.pop_back();
  return constructor ? '[' + text + ']' : text;
}

Result<std::string> show_primitive(Vm& vm, Value value, const InspectOptions& options, size_t indentation) {
  if (value.is_string()) return show_string(vm, value.as_string()->view(vm), options, indentation);
  if (value.is_number()) {
    NumberBuffer buffer;
    std::string_view digits = value == Value::from_double(-0.0) ? "-0" : format_number(value.as_number(), buffer);
    return options.paint(vm, options.numeric_separator ? group_digits(digits) : std::string(digits), "number");
  }
  if (value.is_symbol()) {
    return options.paint(vm, "Symbol(" + text_or_nothing(vm, value.as<Symbol>()->description) + ')', "symbol");
  }
  std::string text = text_or_nothing(vm, TRY(to_string(vm, value)));
  if (!value.is_bigint()) return options.paint(vm, text, value.is_nullish() ? std::string_view(text) : "boolean");
  return options.paint(vm, (options.numeric_separator ? group_digits(text) : text) + 'n', "bigint");
}

Result<std::string> show_key(Vm& vm, PropertyKey key, bool is_enumerable, const InspectOptions& options) {
  std::string text;
  std::string_view style = "symbol";
  if (key.is_symbol()) {
    Value description = key.as_symbol()->description;
    text = "Symbol(" + (description.is_empty() ? "" : escape(description.as_string()->view(vm), '\'')) + ')';
  } else {
    StringView name = key.to_value(vm).as_string()->view(vm);
    text = name.to_wtf8();
    if (text == "__proto__") return "['__proto__']";
    auto is_word = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
    bool is_plain = !text.empty() && std::ranges::all_of(text, is_word) && std::isdigit(text[0]) == 0;
    if (!is_plain) text = quote(name);
    style = is_plain ? "name" : "string";
  }
  text = TRY(options.paint(vm, std::move(text), style));
  if (!is_enumerable) text = '[' + text + ']';
  return text;
}

Result<Listing> begin_listing(Vm& vm, Object* object, const ClassName& name, const InspectOptions& options) {
  Listing listing;
  auto is_plain = [&](std::string_view usual) { return name.tag.empty() && name.constructor == usual; };
  auto sized_prefix = [&] { return name.prefix(fmt::format("({})", item_count(object))); };
  switch (name.appearance) {
    case Appearance::Plain:
      if (object->kind == CellKind::Arguments || object->kind == CellKind::MappedArguments) {
        listing.open = "[Arguments] {";
      } else if (!is_plain("Object")) {
        listing.open = name.prefix() + '{';
      }
      break;
    case Appearance::Array:
    case Appearance::TypedArray:
      listing.open = is_plain("Array") ? "[" : sized_prefix() + '[';
      listing.close = ']';
      break;
    case Appearance::Table:
      listing.open = sized_prefix() + '{';
      break;
    case Appearance::Function:
      listing.base = TRY(show_function(vm, object, name));
      listing.base_style = "special";
      break;
    case Appearance::Leaf:
      TRY(show_leaf(vm, object, name, options, listing));
      break;
    case Appearance::TableIterator:  // These two depend on what else is shown.
    case Appearance::Error:
      break;
  }
  return listing;
}

size_t item_count(const Object* object) {
  if (object->is<Map>()) return static_cast<const Map*>(object)->size();
  if (object->is<Set>()) return static_cast<const Set*>(object)->size();
  if (object->is<TypedArray>()) return static_cast<const TypedArray*>(object)->length;
  return static_cast<const Array*>(object)->length();
}

bool is_builtin_prototype(Vm& vm, Object* object) {
  Property constructor = object->ordinary_get_own(vm, Atom::constructor);
  return constructor && constructor.value.is_kind(CellKind::NativeFunction);
}

std::string text_or_nothing(Vm& vm, Value value) {
  return !value.is_empty() && value.is_string() ? value.as_string()->view(vm).to_wtf8() : "";
}

}  // namespace retrace::host
