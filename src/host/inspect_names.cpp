#include "host/inspect_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "runtime/code.h"
#include "runtime/conversions.h"
#include "runtime/errors.h"
#include "runtime/operations.h"
#include "runtime/ordered_table.h"
#include "runtime/proxy.h"
#include "runtime/typed_array.h"

namespace retrace::host {

namespace {

std::string text_or_nothing(Vm& vm, Value value) {
  return !value.is_empty() && value.is_string() ? value.as_string()->view(vm).to_utf8() : "";
}

Result<std::string> function_name(Vm& vm, Object* function) {
  return text_or_nothing(vm, TRY(function->get_own(vm, Atom::name)).value);
}

// The name of the nearest `constructor` that the object is an instance of.
Result<std::optional<std::string>> constructor_name(Vm& vm, Object* object) {
  for (Object* holder = object->shape(vm)->prototype(); holder != nullptr && !holder->is<Proxy>();
       holder = holder->shape(vm)->prototype()) {
    Property constructor = TRY(holder->get_own(vm, Atom::constructor));
    if (!constructor || !is_callable(constructor.value)) continue;
    std::string name = TRY(function_name(vm, constructor.value.as_object()));
    if (!name.empty() && TRY(ordinary_has_instance(vm, constructor.value, object))) return std::optional(name);
  }
  return std::optional<std::string>();
}

std::string kind_name(const Object& object) {
  if (object.is_callable()) return "Function";
  return object.kind == CellKind::Array ? "Array" : object.kind == CellKind::Error ? "Error" : "Object";
}

Result<std::string> show_function(Vm& vm, Object* function, const ClassName& class_name) {
  const bytecode::FunctionInfo* info = function->is<Closure>() ? static_cast<Closure*>(function)->code->info : nullptr;
  std::string name = TRY(function_name(vm, function));
  if (info != nullptr && info->is_class()) {
    Object* parent = function->shape(vm)->prototype();
    std::string parent_name = parent != nullptr ? TRY(function_name(vm, parent)) : "";
    return fmt::format("[class {}{}{}]", name.empty() ? "(anonymous)" : name, parent_name.empty() ? "" : " extends ",
                       parent_name);
  }
  return fmt::format("[{}{}Function{}{}]", info != nullptr && info->is_async ? "Async" : "",
                     info != nullptr && info->is_generator ? "Generator" : "",
                     class_name.constructor ? "" : " (null prototype)", name.empty() ? " (anonymous)" : ": " + name);
}

Result<std::string> show_error(Vm& vm, Object* error, const ClassName& class_name) {
  std::string text = text_or_nothing(vm, TRY(error->get(vm, Atom::stack)));
  if (text.empty()) text = TRY(error_to_string(vm, error))->view(vm).to_utf8();
  // A subclass that sets no `name` still shows its own.
  std::string_view shown = std::string_view(text).substr(0, text.find_first_of(":\n"));
  std::string own = class_name.constructor.value_or("");
  if (own.ends_with("Error") && own.find(shown) != std::string::npos) text.replace(0, shown.size(), own);
  return text.find("\n    at ") == std::string::npos ? '[' + text + ']' : text;
}

Result<std::string> call_to_text(Vm& vm, Intrinsic prototype, std::string_view method, Object* object) {
  Value function = TRY(vm.intrinsic(prototype)->get(vm, vm.key(method)));
  Value text = TRY(call_function(vm, function, object));
  return text.is_string() ? text_or_nothing(vm, text) : "Invalid Date";
}

Result<std::string> show_boxed(Vm& vm, const PrimitiveObject& box) {
  std::string type = type_of(box.primitive)->view(vm).to_utf8();
  type[0] = static_cast<char>(std::toupper(type[0]));
  return fmt::format("[{}: {}]", box.primitive.is_bigint() ? "BigInt" : type,
                     TRY(show_primitive(vm, box.primitive, 0)));
}

// Empty for an object that is nothing but its entries.
Result<std::string> show_base(Vm& vm, Object* object, const ClassName& name) {
  if (object->is_callable()) return show_function(vm, object, name);
  if (object->is<PrimitiveObject>()) return show_boxed(vm, *static_cast<PrimitiveObject*>(object));
  if (object->kind == CellKind::Error) return show_error(vm, object, name);
  if (object->kind == CellKind::Date) return call_to_text(vm, Intrinsic::DatePrototype, "toJSON", object);
  if (object->kind == CellKind::RegExp) return call_to_text(vm, Intrinsic::RegExpPrototype, "toString", object);
  return "";
}

}  // namespace

Result<ClassName> ClassName::of(Vm& vm, Object* object) {
  ClassName name{TRY(constructor_name(vm, object)), kind_name(*object), {}};
  if (!TRY(object->get_own(vm, WellKnown::toStringTag)).is_enumerable()) {
    name.tag = text_or_nothing(vm, TRY(object->get(vm, WellKnown::toStringTag)));
  }
  if (object->kind == CellKind::ModuleNamespace) name.kind = name.tag;
  if (name.constructor.value_or(name.kind).find(name.tag) != std::string::npos) name.tag.clear();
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

Result<std::string> show_primitive(Vm& vm, Value value, size_t indentation) {
  if (value.is_string()) return quote_wrapped(value.as_string()->view(vm), indentation);
  if (value.is_symbol()) {
    return "Symbol(" + text_or_nothing(vm, value.as<Symbol>()->description) + ')';
  }
  if (value == Value::from_double(-0.0)) return "-0";
  return TRY(to_string(vm, value))->view(vm).to_utf8() + (value.is_bigint() ? "n" : "");
}

Result<std::string> show_key(Vm& vm, PropertyKey key) {
  if (key.is_symbol()) return show_primitive(vm, key.as_symbol(), 0);
  StringView name = key.to_value(vm).as_string()->view(vm);
  std::string text = name.to_utf8();
  if (text == "__proto__") return "['__proto__']";
  auto is_word = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
  bool is_plain = !text.empty() && std::ranges::all_of(text, is_word) && std::isdigit(text[0]) == 0;
  return is_plain ? text : quote(name);
}

size_t item_count(const Object* object) {
  if (object->is<Map>()) return static_cast<const Map*>(object)->size();
  if (object->is<Set>()) return static_cast<const Set*>(object)->size();
  if (object->is<TypedArray>()) return static_cast<const TypedArray*>(object)->length;
  return static_cast<const Array*>(object)->length();
}

Result<Listing> begin_listing(Vm& vm, Object* object, const ClassName& name) {
  Listing listing;
  listing.base = TRY(show_base(vm, object, name));
  if (!listing.base.empty()) return listing;

  bool is_indexed = object->is<Array>() || object->is<TypedArray>();
  bool is_plain = name.tag.empty() && name.constructor == (object->is<Array>() ? "Array" : "Object");
  bool is_sized = is_indexed || object->kind == CellKind::Map || object->kind == CellKind::Set;
  bool is_arguments = object->kind == CellKind::Arguments || object->kind == CellKind::MappedArguments;
  listing.open = is_arguments ? "[Arguments] "
                 : is_plain   ? ""
                              : name.prefix(is_sized ? fmt::format("({})", item_count(object)) : "");
  listing.open += is_indexed ? '[' : '{';
  listing.close = is_indexed ? ']' : '}';
  return listing;
}

}  // namespace retrace::host
