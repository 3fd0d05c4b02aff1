// What Object, Function.prototype and Reflect have in common.
#pragma once

#include "builtins/spec.h"

namespace retrace {

std::string callee_name(Vm& vm, const Call& call);  // For messages.

// The first argument, which must be an object. `owner` is for the message: "Object" or "Reflect".
Result<Object*> require_target(Vm& vm, const Call& call, const char* owner);
Result<Object*> require_prototype(Vm& vm, Value value);  // An object or null.

Result<Value> prototype_value(Vm& vm, Object* object);
Result<void> set_prototype_or_throw(Vm& vm, Object* object, Object* prototype);
Result<Value> describe_own_property(Vm& vm, Object* object, PropertyKey key);  // A descriptor object, or undefined.
Result<Value> call_with_array_like(Vm& vm, Object* function, Value receiver, Value array_like);
// Rewrites the words as the values that scripts know the keys by.
Array* array_of_keys(Vm& vm, RootedValues& key_words);

}  // namespace retrace
