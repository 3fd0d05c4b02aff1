#include "host/sandbox.h"

namespace retrace::host {

namespace {

extern const ExoticMethods kMethods;

struct SandboxedGlobal : GlobalObject {
  static constexpr const ExoticMethods* kExotic = &kMethods;

  static SandboxedGlobal& of(Object* object) { return *static_cast<SandboxedGlobal*>(object); }
  Value disguise(Value value) const { return value == Value(sandbox) ? Value(this) : value; }

  Object* sandbox;
  Object* builtins;
};

Result<Property> get_own(Vm& vm, Object* object, PropertyKey key) {
  auto& global = SandboxedGlobal::of(object);
  Property property = TRY(global.sandbox->get_own(vm, key));
  if (!property) return global.builtins->get_own(vm, key);
  return Property{global.disguise(property.value), property.attributes};
}

Result<bool> has(Vm& vm, Object* object, PropertyKey key) {
  auto& global = SandboxedGlobal::of(object);
  return TRY(global.sandbox->has(vm, key)) || TRY(global.builtins->get_own(vm, key)) ||
         TRY(object->ordinary_has(vm, key));
}

Result<Value> get(Vm& vm, Object* object, PropertyKey key, Value receiver) {
  auto& global = SandboxedGlobal::of(object);
  if (TRY(global.sandbox->has(vm, key))) return global.disguise(TRY(global.sandbox->get(vm, key)));
  if (TRY(global.builtins->get_own(vm, key))) return global.builtins->get(vm, key, receiver);
  return object->ordinary_get(vm, key, receiver);
}

Result<bool> set(Vm& vm, Object* object, PropertyKey key, Value value, Value receiver) {
  auto& global = SandboxedGlobal::of(object);
  if (receiver != Value(object)) return object->ordinary_set(vm, key, value, receiver);
  Property builtin = TRY(global.builtins->get_own(vm, key));
  if (builtin && !builtin.is_writable()) return false;
  return global.sandbox->set(vm, key, value, global.sandbox, OnFailure::ReturnFalse);
}

Result<bool> define_own(Vm& vm, Object* object, PropertyKey key, const PropertyDescriptor& descriptor) {
  auto& global = SandboxedGlobal::of(object);
  // A script's `var` or function shows in the sandbox as a plain property, once it has a value.
  if (descriptor.writable == true && descriptor.enumerable == true && descriptor.configurable == false) {
    if (!TRY(global.builtins->define_own(vm, key, descriptor, OnFailure::ReturnFalse))) return false;
    if (descriptor.value.is_empty() || descriptor.value.is_undefined()) return true;
    return set(vm, object, key, descriptor.value, object);
  }
  if (Property builtin = TRY(global.builtins->get_own(vm, key)); builtin && !TRY(global.sandbox->get_own(vm, key))) {
    if (!merge_descriptor(vm, builtin, true, descriptor)) return false;
    TRY(global.sandbox->define_own(vm, key, PropertyDescriptor::of(builtin), OnFailure::ReturnFalse));
  }
  return global.sandbox->define_own(vm, key, descriptor, OnFailure::ReturnFalse);
}

Result<bool> remove(Vm& vm, Object* object, PropertyKey key) {
  auto& global = SandboxedGlobal::of(object);
  return TRY(global.sandbox->remove(vm, key, OnFailure::ReturnFalse)) &&
         TRY(global.builtins->remove(vm, key, OnFailure::ReturnFalse));
}

Result<void> own_keys(Vm& vm, Object* object, RootedValues& key_words) {
  auto& global = SandboxedGlobal::of(object);
  RootedValues builtin_keys(vm);
  TRY(global.builtins->own_keys(vm, builtin_keys));
  for (Value word : builtin_keys) {
    if (!TRY(global.sandbox->get_own(vm, PropertyKey::from_word(word)))) key_words.push_back(word);
  }
  return global.sandbox->own_keys(vm, key_words);
}

constexpr ExoticMethods kMethods{.prevent_extensions = [](Vm&, Object*) -> Result<bool> { return false; },
                                 .get_own = get_own,
                                 .define_own = define_own,
                                 .has = has,
                                 .get = get,
                                 .set = set,
                                 .remove = remove,
                                 .own_keys = own_keys};

}  // namespace

void put_sandbox_in_front(Vm& vm, Object* sandbox) {
  Realm* realm = vm.realm;
  auto* global = make_object<SandboxedGlobal>(vm, vm.intrinsic(Intrinsic::ObjectPrototype));
  global->sandbox = sandbox;
  global->builtins = realm->global;
  global->make_dictionary(vm);
  global->builtins->put_own(vm, vm.key("globalThis"), global, kHidden);
  realm->global.set(vm, realm, global);
}

}  // namespace retrace::host
