// https://tc39.es/ecma262/#sec-string-constructor
#include "builtins/primitive_wrapper.h"
#include "builtins/spec.h"
#include "builtins/symbol.h"

namespace retrace {

namespace {

// https://tc39.es/ecma262/#sec-string-constructor-string-value
Result<Value> string_constructor(Vm& vm, const Call& call) {
  if (call[0].is_symbol() && !call.is_construct()) return symbol_descriptive_string(vm, call[0].as<Symbol>());
  String* text = call.count == 0 ? String::empty_string() : TRY(to_string(vm, call[0]));
  return wrap_if_constructing(vm, call, text, Intrinsic::StringPrototype);
}

// https://tc39.es/ecma262/#sec-string.fromcharcode
Result<Value> string_from_char_code(Vm& vm, const Call& call) {
  if (call.count == 1) return String::from_code_unit(vm, static_cast<char16_t>(TRY(to_int32(vm, call[0]))));
  StringBuilder builder(vm);
  builder.reserve(call.count);
  for (Value argument : call.arguments()) builder.append(static_cast<char16_t>(TRY(to_int32(vm, argument))));
  return builder.finish();
}

// https://tc39.es/ecma262/#sec-string.fromcodepoint
Result<Value> string_from_code_point(Vm& vm, const Call& call) {
  StringBuilder builder(vm);
  for (Value argument : call.arguments()) {
    double number = TRY(to_number(vm, argument));
    if (!(number >= 0 && number <= 0x10ffff) || static_cast<char32_t>(number) != number) {
      return vm.range_error("Invalid code point {}", number);
    }
    builder.append_code_point(static_cast<char32_t>(number));
  }
  return builder.finish();
}

// https://tc39.es/ecma262/#sec-string.raw
Result<Value> string_raw(Vm& vm, const Call& call) {
  Object* cooked = TRY(to_object(vm, call[0]));
  Object* literals = TRY(to_object(vm, TRY(cooked->get(vm, Atom::raw))));
  uint64_t count = TRY(length_of_array_like(vm, literals));
  StringBuilder builder(vm);
  for (uint64_t index = 0; index < count && !builder.overflowed(); ++index) {
    TRY(vm.poll());
    if (index > 0 && index < call.count) builder.append(TRY(to_string(vm, call[index])));
    builder.append(TRY(to_string(vm, TRY(literals->get(vm, PropertyKey::from_integer(vm, index))))));
  }
  return builder.finish();
}

constexpr PropertySpec kStatics[]{
    method("fromCharCode", string_from_char_code, 1, NativeId::StringFromCharCode),
    method("fromCodePoint", string_from_code_point, 1),
    method("raw", string_raw, 1),
};

}  // namespace

constinit const ObjectSpec kStringSpec{
    .name = "String", .entry = string_constructor, .length = 1, .is_constructor = true, .properties = kStatics};

}  // namespace retrace
