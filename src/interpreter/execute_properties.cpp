// Reading, writing and deleting properties: named, computed, through `super`, and private.
#include "interpreter/execute.h"
#include "interpreter/fast_paths.h"
#include "interpreter/mapped_arguments.h"
#include "interpreter/subject.h"
#include "runtime/named_properties.h"
#include "runtime/operations.h"

namespace retrace {

namespace {

Thrown cannot_read(Vm& vm, Value base, Value key) {
  return vm.type_error("Cannot read properties of {} (reading '{}')", base, key);
}

Thrown cannot_set(Vm& vm, Value base, Value key) {
  return vm.type_error("Cannot set properties of {} (setting '{}')", base, key);
}

[[gnu::always_inline]] inline Result<PropertyKey> key_of(Vm& vm, Value key) {
  if (key.is_string()) return PropertyKey::from_string(vm, key.as_string());
  if (key.is_int32() && key.as_int32() >= 0) return PropertyKey::from_index(static_cast<uint32_t>(key.as_int32()));
  return to_property_key(vm, key);
}

// An object that is used as a hash table would flood the shared cache, and is as quick to ask directly.
bool is_worth_caching(Vm& vm, const Object* object, PropertyKey key) {
  return !key.is_index() && !object->shape(vm)->is_dictionary();
}

Result<void> set_generically(Vm& vm, Value base, PropertyKey key, Value value, OnFailure on_failure) {
  Object* object = base.is_object() ? base.as_object() : TRY(to_object(vm, base));
  TRY(object->set(vm, key, value, base, on_failure));
  return {};
}

Value index_as_value(PropertyKey key) { return Value::integer(key.as_index()); }

[[gnu::always_inline]] inline Property find_private(Vm& vm, Value base, Value key) {
  return base.is_object() ? find_named(vm, base.as_object(), key.as<Symbol>()) : Property{};
}

Value name_of_private(Value key) { return key.as<Symbol>()->description; }

}  // namespace

Result<Value> execute(Vm& vm, Code& code, const op::GetNamed& op, Value object) {
  if (object.is_nullish()) [[unlikely]]
    return cannot_read(vm, object, code.strings[op.name]);
  return get_cached(vm, object, code.key(op.name), {&code, &code.caches[op.cache]});
}

Result<Value> execute(Vm& vm, Code& code, const op::GetLength& op, Value object) {
  TRY_FAST(object);
  if (object.is_nullish()) return cannot_read(vm, object, atom(Atom::length));
  if (object.is_kind(CellKind::StringObject))
    return Value::integer(object.as<PrimitiveObject>()->primitive.as_string()->length());
  return get_cached(vm, object, Atom::length, {&code, &code.caches[op.cache]});
}

Result<void> execute(Vm& vm, Code& code, const op::SetNamed& op, Value object, Value value) {
  PropertyKey key = code.key(op.name);
  if (key == Atom::length && object.is<Array>() && value.is_int32()) {
    auto length = static_cast<uint32_t>(value.as_int32());
    Object* array = object.as_object();
    if (length <= array->dense_length() && array->shape(vm)->has_plain_elements()) {
      array->set_dense_length(vm, length);
      return {};
    }
  }
  if (object.is_object()) [[likely]]
    return set_cached(vm, object.as_object(), key, value, on_failure_at(code, &op), {&code, &code.caches[op.cache]});
  if (object.is_nullish()) return cannot_set(vm, object, key.word());
  return set_generically(vm, object, key, value, on_failure_at(code, &op));
}

Result<Value> execute(Vm& vm, Code& code, const op::GetElement& op, Value object, Value key) {
  TRY_FAST(object, key);
  if (object.is_nullish()) return cannot_read(vm, object, key);
  PropertyKey property = TRY(key_of(vm, key));
  if (property.is_index()) {
    if (!key.is_int32()) TRY_FAST(object, index_as_value(property));
    if (object.is_string() && property.as_index() < object.as_string()->length())
      return String::from_code_unit(vm, object.as_string()->view(vm)[property.as_index()]);
    if (!object.is_object()) return get_property(vm, object, property);
    if (Value argument = peek_mapped_argument(object.as_object(), property.as_index()); !argument.is_empty())
      return argument;
    if (FastPaths{vm, code}.has_plain_holes(object.as_object())) return Value::undefined();
  } else if (!object.is_object() || is_worth_caching(vm, object.as_object(), property)) {
    return get_cached(vm, object, property);
  }
  return object.as_object()->get(vm, property);
}

Result<void> execute(Vm& vm, Code& code, const op::SetElement& op, Value object, Value key, Value value) {
  TRY_FAST(object, key, value);
  if (object.is_nullish()) return cannot_set(vm, object, key);
  PropertyKey property = TRY(key_of(vm, key));
  if (!object.is_object()) return set_generically(vm, object, property, value, on_failure_at(code, &op));
  Object* target = object.as_object();
  if (property.is_index()) {
    uint32_t index = property.as_index();
    if (index == target->dense_length() && index < Object::kMaxDenseLength &&
        FastPaths{vm, code}.has_plain_holes(target)) {
      target->reserve_elements(vm, index + 1);
    }
    TRY_FAST(object, index_as_value(property), value);
  } else if (is_worth_caching(vm, target, property)) {
    return set_cached(vm, target, property, value, on_failure_at(code, &op));
  }
  return set_generically(vm, object, property, value, on_failure_at(code, &op));
}

Result<Value> execute(Vm& vm, Code&, const op::HasProperty&, Value left, Value right) {
  if (!right.is_object()) return vm.type_error("Cannot use 'in' operator to search for '{}' in {}", left, right);
  if (left.is_int32() && !right.as_object()->dense_element(static_cast<uint32_t>(left.as_int32())).is_empty())
    return Value::boolean(true);
  return Value::boolean(TRY(right.as_object()->has(vm, TRY(key_of(vm, left)))));
}

Result<Value> execute(Vm& vm, Code& code, const op::Delete& op, Value object, Value key) {
  Object* target = TRY(to_object(vm, object));
  return Value::boolean(TRY(target->remove(vm, TRY(key_of(vm, key)), on_failure_at(code, &op))));
}

Result<void> execute(Vm& vm, Code& code, const op::RequireCoercible& op, Value value) {
  TRY_FAST(value);
  std::string subject = subject_of(vm, code, &op, value);
  // The pattern's first property is usually read next.
  const auto* next = reinterpret_cast<const bytecode::Instruction*>(&op + 1);
  if (next->opcode == bytecode::Opcode::GetNamed && next->as<op::GetNamed>().object == op.value) {
    Value name = code.strings[next->as<op::GetNamed>().name];
    return vm.type_error("Cannot destructure property '{}' of '{}' as it is {}.", name, subject, value);
  }
  return vm.type_error("Cannot destructure '{}' as it is {}.", subject, value);
}

Result<Value> execute(Vm& vm, Code&, const op::GetPrototype&, Value object) {
  Object* prototype = TRY(object.as_object()->get_prototype(vm));
  return prototype != nullptr ? Value(prototype) : Value::null();
}

Result<Value> execute(Vm& vm, Code&, const op::GetSuper&, Value base, Value key, Value receiver) {
  if (!base.is_object()) return cannot_read(vm, base, key);
  return base.as_object()->get(vm, TRY(key_of(vm, key)), receiver);
}

Result<void> execute(Vm& vm, Code& code, const op::SetSuper& op, Value* operands) {
  Value base = operands[0], key = operands[1], receiver = operands[2], value = operands[3];
  if (!base.is_object()) return cannot_set(vm, base, key);
  TRY(base.as_object()->set(vm, TRY(key_of(vm, key)), value, receiver, on_failure_at(code, &op)));
  return {};
}

Result<Value> execute(Vm& vm, Code& code, const op::NewPrivateName& op) {
  return Symbol::create(vm, code.strings[op.name], Symbol::kPrivate);
}

// https://tc39.es/ecma262/#sec-privateget
Result<Value> execute(Vm& vm, Code&, const op::GetPrivate&, Value object, Value key) {
  Property member = find_private(vm, object, key);
  if (!member) [[unlikely]] {
    if (object.is_nullish()) return cannot_read(vm, object, name_of_private(key));
    return vm.type_error("Cannot read private member {} from an object whose class did not declare it",
                         name_of_private(key));
  }
  if (!member.is_accessor()) return member.value;
  Value getter = member.accessor().getter;
  if (getter.is_undefined()) return vm.type_error("'{}' was defined without a getter", name_of_private(key));
  return call_function(vm, getter, object);
}

// https://tc39.es/ecma262/#sec-privateset
Result<void> execute(Vm& vm, Code&, const op::SetPrivate&, Value object, Value key, Value value) {
  Property member = find_private(vm, object, key);
  if (!member) [[unlikely]] {
    if (object.is_nullish()) return cannot_set(vm, object, name_of_private(key));
    return vm.type_error("Cannot write private member {} to an object whose class did not declare it",
                         name_of_private(key));
  }
  if (member.is_accessor()) {
    Value setter = member.accessor().setter;
    if (setter.is_undefined()) return vm.type_error("'{}' was defined without a setter", name_of_private(key));
    TRY(call_function(vm, setter, object, value));
    return {};
  }
  if (!member.is_writable()) return vm.type_error("Private method '{}' is not writable", name_of_private(key));
  PropertyKey name = key.as<Symbol>();
  overwrite_named(vm, object.as_object(), name, object.as_object()->shape(vm)->find(name)->slot, value);
  return {};
}

Result<Value> execute(Vm& vm, Code&, const op::HasPrivate&, Value object, Value key) {
  if (!object.is_object())
    return vm.type_error("Cannot use 'in' operator to search for '{}' in {}", name_of_private(key), object);
  return Value::boolean(static_cast<bool>(find_private(vm, object, key)));
}

Result<void> execute(Vm& vm, Code&, const op::DefinePrivate& op, Value object, Value key, Value value) {
  Property existing = find_private(vm, object, key);
  if (existing && op.completes_pair == 0)
    return vm.type_error("Cannot initialize {} twice on the same object", name_of_private(key));
  auto kind = static_cast<bytecode::PrivateKind>(op.kind);
  Attributes attributes = kind == bytecode::PrivateKind::Field ? kWritable : kFrozen;
  if (kind == bytecode::PrivateKind::Getter) {
    value = Accessor::create(vm, value, existing ? existing.accessor().setter : Value::undefined());
    attributes = kAccessor;
  } else if (kind == bytecode::PrivateKind::Setter) {
    value = Accessor::create(vm, existing ? existing.accessor().getter : Value::undefined(), value);
    attributes = kAccessor;
  }
  object.as_object()->put_own(vm, key.as<Symbol>(), value, attributes);
  return {};
}

}  // namespace retrace
