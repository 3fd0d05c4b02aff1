// https://tc39.es/ecma262/#sec-operations-on-objects
#pragma once

#include "runtime/function.h"
#include "runtime/intrinsics.h"

namespace retrace {

enum class IntegrityLevel : uint8_t { Sealed, Frozen };

Result<Value> get_property(Vm& vm, Value base, PropertyKey key);  // GetV: takes primitives, and throws on nullish.
Result<Value> get_method(Vm& vm, Value base, PropertyKey key);    // Undefined if there is none.
Object* prototype_of_primitive(Vm& vm, Value primitive);
Result<uint64_t> length_of_array_like(Vm& vm, Object* object);
Result<void> list_from_array_like(Vm& vm, Value array_like, RootedValues& list);
Result<bool> is_array(Vm& vm, Value value);
Result<bool> instance_of(Vm& vm, Value value, Value target);
Result<bool> ordinary_has_instance(Vm& vm, Value constructor, Value value);
Result<Value> species_constructor(Vm& vm, Object* object, Intrinsic fallback);
Result<Realm*> function_realm(Vm& vm, Object* function);
// GetPrototypeFromConstructor. An undefined new.target gives the fallback.
Result<Object*> prototype_from_constructor(Vm& vm, Value new_target, Intrinsic fallback);
Result<bool> set_integrity_level(Vm& vm, Object* object, IntegrityLevel level);
Result<bool> test_integrity_level(Vm& vm, Object* object, IntegrityLevel level);
Result<void> enumerable_own_keys(Vm& vm, Object* object, RootedValues& key_words);  // No symbols.
Result<void> copy_data_properties(Vm& vm, Object* target, Value source, std::span<const Value> excluded_key_words);
Result<PropertyDescriptor> to_property_descriptor(Vm& vm, Value value);
Object* from_property_descriptor(Vm& vm, const PropertyDescriptor& descriptor);
String* type_of(Value value);
// An error with its `stack`. A null message gives it none of its own.
Object* create_error(Vm& vm, Object* prototype, String* message);

}  // namespace retrace
