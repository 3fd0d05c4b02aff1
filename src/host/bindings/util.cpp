// For util, assert and structuredClone.
#include <uv.h>

#include "host/bindings/registry.h"
#include "host/console.h"
#include "host/deep_equal.h"
#include "host/inspect.h"
#include "host/structured_clone.h"
#include "runtime/code.h"
#include "runtime/promise.h"
#include "runtime/typed_array.h"

namespace retrace::host {

namespace {

Result<Value> inspect_value(Vm& vm, const Call& call) {
  return text_to_value(vm, TRY(inspect(vm, call[0], TRY(InspectOptions::create(vm, call[1])))));
}

Result<Value> format_list(Vm& vm, Value options, std::span<const Value> values) {
  if (values.size() == 1 && values[0].is_string()) return values[0];
  return text_to_value(vm, TRY(format_values(vm, values, TRY(InspectOptions::create(vm, options)))));
}

Result<Value> format(Vm& vm, const Call& call) { return format_list(vm, Value::undefined(), call.arguments()); }

Result<Value> format_with_options(Vm& vm, const Call& call) { return format_list(vm, call[0], call.arguments(1)); }

Result<Value> register_inspect(Vm& vm, const Call& call) {
  register_inspect_module(vm, call[0].as_object());
  return Value::undefined();
}

Result<Value> width_of(Vm& vm, const Call& call) {
  return Value::integer(display_width(TRY(to_string(vm, call[0]))->view(vm).to_utf8()));
}

template <Likeness kLikeness>
Result<Value> compare(Vm& vm, const Call& call) {
  return Value::boolean(TRY(is_deep_equal(vm, call[0], call[1], kLikeness)));
}

// In milliseconds.
Result<Value> monotonic_time(Vm& /*vm*/, const Call& /*call*/) {
  return Value::number(static_cast<double>(uv_hrtime()) / 1e6);
}

Result<Value> clone(Vm& vm, const Call& call) { return structured_clone(vm, call[0]); }

Result<Value> mark_handled(Vm& /*vm*/, const Call& call) {
  call[0].as<Promise>()->mark_handled();
  return Value::undefined();
}

template <char* (*kDescribe)(int, char*, size_t)>
Result<Value> describe_error(Vm& vm, const Call& call) {
  std::array<char, 128> text{};
  return String::from_utf8(vm, kDescribe(TRY(to_int32(vm, call[0])), text.data(), text.size()));
}

Result<Value> error_numbers(Vm& vm, const Call& /*call*/) {
#define NUMBER(name, message) UV_##name,
  constexpr int kNumbers[]{UV_ERRNO_MAP(NUMBER)};
#undef NUMBER
  Array* numbers = Array::create(vm);
  for (int number : kNumbers) numbers->push(vm, Value::int32(number));
  return numbers;
}

template <CellKind... kKinds>
Result<Value> is_kind(Vm& /*vm*/, const Call& call) {
  return Value::boolean((call[0].is_kind(kKinds) || ...));
}

template <ElementType kType>
Result<Value> has_elements(Vm& /*vm*/, const Call& call) {
  return Value::boolean(call[0].is<TypedArray>() && call[0].as<TypedArray>()->type == kType);
}

Result<Value> is_async_function(Vm& /*vm*/, const Call& call) {
  return Value::boolean(call[0].is<Closure>() && call[0].as<Closure>()->code->info->is_async);
}

Result<Value> is_generator_function(Vm& /*vm*/, const Call& call) {
  return Value::boolean(call[0].is<Closure>() && call[0].as<Closure>()->code->info->is_generator);
}

constexpr PropertySpec predicate(const char* name, Entry entry) {
  return method(name, entry, 1, NativeId::None, kDefaultAttributes);
}

constexpr PropertySpec kUtil[]{
    method("inspect", inspect_value, 2),
    method("format", format, 0),
    method("formatWithOptions", format_with_options, 1),
    method("registerInspect", register_inspect, 1),
    method("displayWidth", width_of, 1),
    method("isDeepEqual", compare<Likeness::Loose>, 2),
    method("isDeepStrictEqual", compare<Likeness::Strict>, 2),
    method("isDeepStrictEqualButForPrototypes", compare<Likeness::StrictButForPrototypes>, 2),
    method("isPartialDeepStrictEqual", compare<Likeness::Partial>, 2),
    method(
        "standardConsole", [](Vm& vm, const Call&) -> Result<Value> { return create_console(vm); }, 0),
    method("monotonicTime", monotonic_time, 0),
    method("clone", clone, 1),
    method("isOrdinaryObject", is_kind<CellKind::Object>, 1),
    method("markHandled", mark_handled, 1),
    method("errorName", describe_error<uv_err_name_r>, 1),
    method("errorMessage", describe_error<uv_strerror_r>, 1),
    method("errorNumbers", error_numbers, 0),
};

// https://nodejs.org/api/util.html#utiltypes
constexpr PropertySpec kTypes[]{
    predicate("isAnyArrayBuffer", is_kind<CellKind::ArrayBuffer, CellKind::SharedArrayBuffer>),
    predicate("isArgumentsObject", is_kind<CellKind::Arguments, CellKind::MappedArguments>),
    predicate("isArrayBuffer", is_kind<CellKind::ArrayBuffer>),
    predicate("isArrayBufferView", is_kind<CellKind::TypedArray, CellKind::DataView>),
    predicate("isAsyncFunction", is_async_function),
    predicate("isBigInt64Array", has_elements<ElementType::BigInt64>),
    predicate("isBigIntObject", is_kind<CellKind::BigIntObject>),
    predicate("isBigUint64Array", has_elements<ElementType::BigUint64>),
    predicate("isBooleanObject", is_kind<CellKind::BooleanObject>),
    predicate("isBoxedPrimitive", is_kind<CellKind::BooleanObject, CellKind::NumberObject, CellKind::StringObject,
                                          CellKind::SymbolObject, CellKind::BigIntObject>),
    predicate("isCryptoKey", is_kind<>),  // There are none of these, nor of the other two below.
    predicate("isDataView", is_kind<CellKind::DataView>),
    predicate("isDate", is_kind<CellKind::Date>),
    predicate("isExternal", is_kind<>),
    predicate("isFloat16Array", has_elements<ElementType::Float16>),
    predicate("isFloat32Array", has_elements<ElementType::Float32>),
    predicate("isFloat64Array", has_elements<ElementType::Float64>),
    predicate("isGeneratorFunction", is_generator_function),
    predicate("isGeneratorObject", is_kind<CellKind::Generator, CellKind::AsyncGenerator>),
    predicate("isInt16Array", has_elements<ElementType::Int16>),
    predicate("isInt32Array", has_elements<ElementType::Int32>),
    predicate("isInt8Array", has_elements<ElementType::Int8>),
    predicate("isKeyObject", is_kind<>),
    predicate("isMap", is_kind<CellKind::Map>),
    predicate("isMapIterator", is_kind<CellKind::MapIterator>),
    predicate("isModuleNamespaceObject", is_kind<CellKind::ModuleNamespace>),
    predicate("isNativeError", is_kind<CellKind::Error>),
    predicate("isNumberObject", is_kind<CellKind::NumberObject>),
    predicate("isPromise", is_kind<CellKind::Promise>),
    predicate("isProxy", is_kind<CellKind::Proxy>),
    predicate("isRegExp", is_kind<CellKind::RegExp>),
    predicate("isSet", is_kind<CellKind::Set>),
    predicate("isSetIterator", is_kind<CellKind::SetIterator>),
    predicate("isSharedArrayBuffer", is_kind<CellKind::SharedArrayBuffer>),
    predicate("isStringObject", is_kind<CellKind::StringObject>),
    predicate("isSymbolObject", is_kind<CellKind::SymbolObject>),
    predicate("isTypedArray", is_kind<CellKind::TypedArray>),
    predicate("isUint16Array", has_elements<ElementType::Uint16>),
    predicate("isUint32Array", has_elements<ElementType::Uint32>),
    predicate("isUint8Array", has_elements<ElementType::Uint8>),
    predicate("isUint8ClampedArray", has_elements<ElementType::Uint8Clamped>),
    predicate("isWeakMap", is_kind<CellKind::WeakMap>),
    predicate("isWeakSet", is_kind<CellKind::WeakSet>),
};

}  // namespace

extern constexpr Binding kUtilBinding = kUtil;
extern constexpr Binding kTypesBinding = kTypes;

}  // namespace retrace::host
