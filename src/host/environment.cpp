#include "host/environment.h"

#include <unistd.h>

#include <cstdlib>

#include "builtins/time_zone.h"
#include "host/library.h"
#include "runtime/conversions.h"

namespace retrace::host {

namespace {

// A null value removes it.
Result<void> export_variable(Vm& vm, PropertyKey key, String* value) {
  std::string name = TRY(to_string(vm, key.to_value(vm)))->view(vm).to_utf8();
  value != nullptr ? setenv(name.c_str(), value->view(vm).to_utf8().c_str(), 1) : unsetenv(name.c_str());
  if (name == "TZ") TimeZone::of(vm).reload();
  return {};
}

Result<bool> define_own(Vm& vm, Object* object, PropertyKey key, const PropertyDescriptor& descriptor) {
  if (descriptor.is_accessor()) {
    return throw_coded(vm, "ERR_INVALID_OBJECT_DEFINE_PROPERTY",
                       "'process.env' does not accept an accessor(getter/setter) descriptor", Intrinsic::TypeError);
  }
  String* value = TRY(to_string(vm, descriptor.value.is_empty() ? Value::undefined() : descriptor.value));
  TRY(export_variable(vm, key, value));
  return object->ordinary_define_own(vm, key, PropertyDescriptor::data(value));
}

Result<bool> set(Vm& vm, Object* object, PropertyKey key, Value value, Value receiver) {
  if (receiver != Value(object)) return object->ordinary_set(vm, key, value, receiver);
  return define_own(vm, object, key, PropertyDescriptor::data(value));
}

Result<bool> remove(Vm& vm, Object* object, PropertyKey key) {
  if (!key.is_symbol()) TRY(export_variable(vm, key, nullptr));
  return object->ordinary_remove(vm, key);
}

constexpr ExoticMethods kMethods{.define_own = define_own, .set = set, .remove = remove};

struct Environment : Object {
  static constexpr const ExoticMethods* kExotic = &kMethods;
};

}  // namespace

Object* create_environment(Vm& vm) {
  uint32_t count = 0;
  while (environ[count] != nullptr) ++count;
  Object* environment = make_object<Environment>(vm, vm.intrinsic(Intrinsic::ObjectPrototype));
  environment->make_dictionary(vm, count);
  for (std::string_view entry : std::span(environ, count)) {
    size_t equals = entry.find('=');
    if (equals == std::string_view::npos) continue;
    PropertyKey name = PropertyKey::from_string(vm, String::from_utf8(vm, entry.substr(0, equals)));
    environment->put_own(vm, name, String::from_utf8(vm, entry.substr(equals + 1)));
  }
  return environment;
}

}  // namespace retrace::host
