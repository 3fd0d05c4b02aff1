#include "interpreter/module_namespace.h"

#include <algorithm>

#include "interpreter/module_record.h"
#include "runtime/comparison.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

Result<Property> get_own(Vm& vm, Object* object, PropertyKey key) {
  Property property = object->ordinary_get_own(vm, key);
  if (!property || key.is_symbol()) return property;
  property.value = property.value.as<ImportLink>()->read();
  if (!property) return vm.reference_error("Cannot access '{}' before initialization", key);
  return property;
}

Result<bool> define_own(Vm& vm, Object* object, PropertyKey key, const PropertyDescriptor& descriptor) {
  if (key.is_symbol()) return object->ordinary_define_own(vm, key, descriptor);
  Property current = TRY(get_own(vm, object, key));
  if (!current || descriptor.is_accessor()) return false;
  if (descriptor.configurable == true || descriptor.enumerable == false || descriptor.writable == false) return false;
  return descriptor.value.is_empty() || same_value(vm, descriptor.value, current.value);
}

Result<bool> has(Vm& vm, Object* object, PropertyKey key) {
  return static_cast<bool>(object->ordinary_get_own(vm, key));
}

Result<Value> get(Vm& vm, Object* object, PropertyKey key, Value) {
  Property property = TRY(get_own(vm, object, key));
  return property ? property.value : Value::undefined();
}

Result<void> own_keys(Vm& vm, Object* object, RootedValues& key_words) {
  for (Value name : static_cast<ModuleNamespace*>(object)->names->values())
    key_words.push_back(PropertyKey::from_string(vm, name.as_string()).word());
  key_words.push_back(PropertyKey(WellKnown::toStringTag).word());
  return {};
}

}  // namespace

const ExoticMethods kModuleNamespaceMethods{
    .get_own = get_own,
    .define_own = define_own,
    .has = has,
    .get = get,
    .set = [](Vm&, Object*, PropertyKey, Value, Value) -> Result<bool> { return false; },
    .remove = [](Vm& vm, Object* object, PropertyKey key) -> Result<bool> {
      return !object->ordinary_get_own(vm, key);
    },
    .own_keys = own_keys,
};

void ModuleNamespace::add(Vm& vm, String* name, ImportLink* link) {
  put_own(vm, PropertyKey::from_string(vm, name), link, kWritable | kEnumerable);
}

void ModuleNamespace::finish(Vm& vm) {
  RootedValues keys(vm);
  ordinary_own_keys(vm, keys);
  for (Value& key : keys) key = PropertyKey::from_word(key).to_value(vm);
  std::ranges::sort(keys, [](Value left, Value right) {
    return left.as_string()->flat_view().compare(right.as_string()->flat_view()) < 0;
  });
  names.set(vm, this, ValueArray::create(vm, keys.size()));
  for (size_t index = 0; index < keys.size(); ++index) (*names)[index].initialize(keys[index]);
  put_own(vm, WellKnown::toStringTag, vm.intern("Module"), kFrozen);
  ordinary_prevent_extensions(vm);
}

}  // namespace retrace
