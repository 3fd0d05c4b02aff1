#include "host/reflection.h"

#include "builtins/data_view.h"
#include "builtins/regexp_object.h"
#include "runtime/proxy.h"
#include "runtime/typed_array.h"

namespace retrace::host {

std::string_view builtin_class_name(const Object& object) {
  constexpr std::string_view kTypedArrays[kElementTypeCount]{
      "Int8Array",   "Uint8Array",   "Uint8ClampedArray", "Int16Array",   "Uint16Array",   "Int32Array",
      "Uint32Array", "Float16Array", "Float32Array",      "Float64Array", "BigInt64Array", "BigUint64Array"};
  if (object.is_callable()) return "Function";
  // clang-format off
  switch (object.kind) {
    case CellKind::Array: return "Array";
    case CellKind::Error: return "Error";
    case CellKind::BooleanObject: return "Boolean";
    case CellKind::NumberObject: return "Number";
    case CellKind::StringObject: return "String";
    case CellKind::SymbolObject: return "Symbol";
    case CellKind::BigIntObject: return "BigInt";
    case CellKind::Date: return "Date";
    case CellKind::RegExp: return "RegExp";
    case CellKind::Map: return "Map";
    case CellKind::Set: return "Set";
    case CellKind::WeakMap: return "WeakMap";
    case CellKind::WeakSet: return "WeakSet";
    case CellKind::ArrayBuffer: return "ArrayBuffer";
    case CellKind::SharedArrayBuffer: return "SharedArrayBuffer";
    case CellKind::DataView: return "DataView";
    case CellKind::Promise: return "Promise";
    case CellKind::ModuleNamespace: return "Module";
    case CellKind::TypedArray: return kTypedArrays[static_cast<size_t>(static_cast<const TypedArray&>(object).type)];
    default: return "Object";
  }
  // clang-format on
}

bool inherits_from(Vm& vm, Object* object, const Object* prototype) {
  while (!object->is<Proxy>() && (object = object->shape(vm)->prototype()) != nullptr) {
    if (object == prototype) return true;
  }
  return false;
}

bool is_error_like(Vm& vm, Object* object) {
  return object->kind == CellKind::Error ||
         inherits_from(vm, object, vm.realm->existing_intrinsic(Intrinsic::ErrorPrototype));
}

Result<void> own_keys_besides_elements(Vm& vm, Object* object, RootedValues& key_words) {
  if (!object->is<Array>() && !object->is<TypedArray>() && object->kind != CellKind::StringObject) {
    return object->own_keys(vm, key_words);
  }
  const Shape* shape = object->shape(vm);
  for (bool wants_symbols : {false, true}) {
    for (uint32_t slot = 0; slot < shape->slot_count(); ++slot) {
      PropertyKey key = shape->key_at(slot);
      if (key.word().is_empty() || key.is_index() || key.is_private()) continue;
      if (key.is_symbol() == wants_symbols) key_words.push_back(key.word());
    }
  }
  return {};
}

void sparse_indexes(Vm& vm, Array* array, RootedValues& key_words) {
  array->ordinary_own_keys(vm, key_words);
  std::erase_if(key_words, [](Value word) { return !word.is_int32(); });
}

Result<Value> builtin_getter(Vm& vm, Intrinsic prototype, std::string_view name, Object* receiver) {
  return vm.intrinsic(prototype)->get(vm, vm.key(name), receiver);
}

std::string regexp_flags(Object* regexp) { return static_cast<RegExpObject*>(regexp)->pattern->flags.letters(); }

Result<BufferRange> range_of(Vm& vm, Object* buffer_or_view) {
  Value value = buffer_or_view;
  if (auto* buffer = value.as_if<ArrayBuffer>()) return BufferRange{buffer, 0, buffer->byte_length};
  if (auto* array = value.as_if<TypedArray>())
    return BufferRange{array->buffer, array->byte_offset, array->bytes().size()};
  auto* view = value.as<DataView>();
  return BufferRange{view->buffer, view->byte_offset, TRY(view->byte_length(vm))};
}

}  // namespace retrace::host
