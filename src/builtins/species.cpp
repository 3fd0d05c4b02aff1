#include "builtins/species.h"

#include "builtins/spec.h"
#include "runtime/cached_read.h"

namespace retrace {

namespace {

struct SpeciesReads {
  CachedRead constructor, species, spreadable;
};

// Arrays have caches of their own, which other objects do not displace.
struct ArrayState : Record {
  SpeciesReads& reads_for(const Object* object) { return object->is<Array>() ? of_arrays : of_others; }

  SpeciesReads of_arrays, of_others;
};

ArrayState& array_state(Vm& vm) { return vm.realm->state<ArrayState>(vm, Realm::State::Array); }

}  // namespace

bool has_default_species(Vm& vm, Object* object, Intrinsic constructor) {
  ArrayState& state = array_state(vm);
  SpeciesReads& reads = state.reads_for(object);
  Object* expected = vm.intrinsic(constructor);
  if (reads.constructor.peek(vm, &state, object, Atom::constructor) != Value(expected)) return false;
  Value species_getter = reads.species.peek_getter(vm, &state, expected, WellKnown::species);
  return !species_getter.is_empty() && species_getter.is_kind(CellKind::NativeFunction) &&
         species_getter.as<NativeFunction>()->entry == return_receiver;
}

// https://tc39.es/ecma262/#sec-arrayspeciescreate
Result<Value> array_species(Vm& vm, Object* object) {
  if (object->is<Array>() ? has_default_species(vm, object, Intrinsic::Array) : !TRY(is_array(vm, object))) {
    return Value::undefined();
  }
  Value constructor = TRY(object->get(vm, Atom::constructor));
  if (is_constructor(constructor)) {
    Realm* realm = TRY(function_realm(vm, constructor.as_object()));
    if (realm != vm.realm && constructor == Value(realm->existing_intrinsic(Intrinsic::Array))) {
      return Value::undefined();
    }
  }
  if (constructor.is_object()) {
    constructor = TRY(constructor.as_object()->get(vm, WellKnown::species));
    if (constructor.is_null()) return Value::undefined();
  }
  if (!constructor.is_undefined() && !is_constructor(constructor)) {
    return vm.type_error("object.constructor[Symbol.species] is not a constructor");
  }
  return constructor;
}

Result<bool> is_concat_spreadable(Vm& vm, Value value) {
  if (!value.is_object()) return false;
  ArrayState& state = array_state(vm);
  Object* object = value.as_object();
  Value spreadable = TRY(state.reads_for(object).spreadable.get(vm, &state, object, WellKnown::isConcatSpreadable));
  if (!spreadable.is_undefined()) return to_boolean(spreadable);
  return is_array(vm, value);
}

}  // namespace retrace
