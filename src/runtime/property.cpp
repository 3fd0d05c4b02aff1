#include "runtime/property.h"

#include "runtime/comparison.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

Value either(Value preferred, Value fallback) { return preferred.is_empty() ? fallback : preferred; }

// Whether a property that is not configurable may take the descriptor.
bool is_compatible(Vm& vm, Property current, const PropertyDescriptor& descriptor) {
  if (descriptor.configurable.value_or(false)) return false;
  if (descriptor.enumerable.value_or(current.is_enumerable()) != current.is_enumerable()) return false;
  if (current.is_accessor()) {
    const Accessor& accessor = current.accessor();
    return !descriptor.is_data() && either(descriptor.getter, accessor.getter) == accessor.getter &&
           either(descriptor.setter, accessor.setter) == accessor.setter;
  }
  if (descriptor.is_accessor()) return false;
  if (current.is_writable()) return true;
  return !descriptor.writable.value_or(false) && same_value(vm, either(descriptor.value, current.value), current.value);
}

}  // namespace

PropertyDescriptor PropertyDescriptor::data(Value value, Attributes attributes) {
  return {.value = value,
          .writable = (attributes & kWritable) != 0,
          .enumerable = (attributes & kEnumerable) != 0,
          .configurable = (attributes & kConfigurable) != 0};
}

PropertyDescriptor PropertyDescriptor::of(Property property) {
  if (!property.is_accessor()) return data(property.value, property.attributes);
  return {.getter = property.accessor().getter,
          .setter = property.accessor().setter,
          .enumerable = property.is_enumerable(),
          .configurable = property.is_configurable()};
}

// https://tc39.es/ecma262/#sec-validateandapplypropertydescriptor
Property merge_descriptor(Vm& vm, Property current, bool is_extensible, const PropertyDescriptor& descriptor) {
  if (!current) {
    if (!is_extensible) return {};
    current = {Value::undefined(), kFrozen};
  } else if (!current.is_configurable() && !is_compatible(vm, current, descriptor)) {
    return {};
  }
  Attributes attributes = (descriptor.enumerable.value_or(current.is_enumerable()) ? kEnumerable : 0) |
                          (descriptor.configurable.value_or(current.is_configurable()) ? kConfigurable : 0);

  if (descriptor.is_accessor()) {
    Value getter = either(descriptor.getter, current.is_accessor() ? current.accessor().getter : Value::undefined());
    Value setter = either(descriptor.setter, current.is_accessor() ? current.accessor().setter : Value::undefined());
    return {Accessor::create(vm, getter, setter), static_cast<Attributes>(attributes | kAccessor)};
  }
  if (current.is_accessor() && !descriptor.is_data())
    return {current.value, static_cast<Attributes>(attributes | kAccessor)};
  if (descriptor.writable.value_or(current.is_writable())) attributes |= kWritable;
  return {either(descriptor.value, current.is_accessor() ? Value::undefined() : current.value), attributes};
}

}  // namespace retrace
