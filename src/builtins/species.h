// Methods that make a new array ask the old one which constructor to use. Nearly always the answer is the usual one,
// and two cached reads prove that without calling anything.
#pragma once

#include "runtime/vm.h"

namespace retrace {

// True only if `object.constructor[Symbol.species]` would run no user code and give that intrinsic.
bool has_default_species(Vm& vm, Object* object, Intrinsic constructor);

// The constructor that ArraySpeciesCreate would call, or undefined if it would make a plain array.
Result<Value> array_species(Vm& vm, Object* object);

// https://tc39.es/ecma262/#sec-isconcatspreadable
Result<bool> is_concat_spreadable(Vm& vm, Value value);

}  // namespace retrace
