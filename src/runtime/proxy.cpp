#include "runtime/proxy.h"

#include <algorithm>

#include "runtime/comparison.h"
#include "runtime/conversions.h"
#include "runtime/operations.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

// One use of a proxy. The target and the handler are read first, since looking up the trap may revoke it.
struct Trap {
  Atom name;
  Object* target;
  Object* handler;
  Value method;

  bool is_missing() const { return method.is_undefined(); }
  Result<Value> call(Vm& vm, auto... arguments) const {
    return call_function(vm, method, handler, target, arguments...);
  }
  Result<bool> test(Vm& vm, auto... arguments) const { return to_boolean(TRY(call(vm, arguments...))); }
  [[gnu::cold]] Thrown violation(Vm& vm, const char* what) const {
    return vm.type_error("'{}' on proxy: {}", PropertyKey(name), what);
  }
  [[gnu::cold]] Thrown violation(Vm& vm, const char* what, PropertyKey key) const {
    return vm.type_error("'{}' on proxy: {}, for property '{}'", PropertyKey(name), what, key);
  }
};

Result<Trap> find_trap(Vm& vm, Object* object, Atom name) {
  TRY(vm.check_stack());
  const auto* proxy = static_cast<Proxy*>(object);
  Trap trap{name, proxy->target, proxy->handler, {}};
  if (trap.handler == nullptr)
    return vm.type_error("Cannot perform '{}' on a proxy that has been revoked", PropertyKey(name));
  trap.method = TRY(get_method(vm, trap.handler, name));
  return trap;
}

Value object_or_null(Object* object) { return object != nullptr ? object : Value::null(); }

// A trap may call a property absent only if the target could lose it.
Result<void> check_absence(Vm& vm, const Trap& trap, PropertyKey key, Property actual) {
  if (!actual) return {};
  if (!actual.is_configurable())
    return trap.violation(vm, "trap denied a non-configurable property of the target", key);
  if (!TRY(trap.target->is_extensible(vm)))
    return trap.violation(vm, "trap denied a property of a non-extensible target", key);
  return {};
}

// A trap may report or accept a descriptor only if the target's own property bears it out.
Result<void> check_descriptor(Vm& vm, const Trap& trap, PropertyKey key, const PropertyDescriptor& descriptor,
                              Property actual, bool is_extensible) {
  if (!merge_descriptor(vm, actual, is_extensible, descriptor)) {
    return trap.violation(vm, "the descriptor is incompatible with the target", key);
  }
  bool is_fixed = actual && !actual.is_configurable();
  if (descriptor.configurable == false && !is_fixed) {
    return trap.violation(vm, "the descriptor is non-configurable but the target's property is not", key);
  }
  if (is_fixed && actual.is_writable() && descriptor.writable == false) {
    return trap.violation(vm, "the descriptor is non-writable but the target's property is not", key);
  }
  return {};
}

Result<Object*> proxy_get_prototype(Vm& vm, Object* proxy) {
  Trap trap = TRY(find_trap(vm, proxy, Atom::getPrototypeOf));
  if (trap.is_missing()) return trap.target->get_prototype(vm);
  Value answer = TRY(trap.call(vm));
  if (!answer.is_object() && !answer.is_null()) return trap.violation(vm, "trap returned neither an object nor null");
  if (!TRY(trap.target->is_extensible(vm)) && answer != object_or_null(TRY(trap.target->get_prototype(vm)))) {
    return trap.violation(vm, "trap did not return the prototype of the non-extensible target");
  }
  return answer.is_null() ? nullptr : answer.as_object();
}

Result<bool> proxy_set_prototype(Vm& vm, Object* proxy, Object* prototype) {
  Trap trap = TRY(find_trap(vm, proxy, Atom::setPrototypeOf));
  if (trap.is_missing()) return trap.target->set_prototype(vm, prototype);
  if (!TRY(trap.test(vm, object_or_null(prototype)))) return false;
  if (!TRY(trap.target->is_extensible(vm)) && prototype != TRY(trap.target->get_prototype(vm))) {
    return trap.violation(vm, "trap accepted a new prototype for a non-extensible target");
  }
  return true;
}

Result<bool> proxy_is_extensible(Vm& vm, Object* proxy) {
  Trap trap = TRY(find_trap(vm, proxy, Atom::isExtensible));
  if (trap.is_missing()) return trap.target->is_extensible(vm);
  bool answer = TRY(trap.test(vm));
  if (answer != TRY(trap.target->is_extensible(vm))) return trap.violation(vm, "trap disagrees with the target");
  return answer;
}

Result<bool> proxy_prevent_extensions(Vm& vm, Object* proxy) {
  Trap trap = TRY(find_trap(vm, proxy, Atom::preventExtensions));
  if (trap.is_missing()) return trap.target->prevent_extensions(vm);
  if (!TRY(trap.test(vm))) return false;
  if (TRY(trap.target->is_extensible(vm)))
    return trap.violation(vm, "trap returned truish but the target is extensible");
  return true;
}

Result<Property> proxy_get_own(Vm& vm, Object* proxy, PropertyKey key) {
  Trap trap = TRY(find_trap(vm, proxy, Atom::getOwnPropertyDescriptor));
  if (trap.is_missing()) return trap.target->get_own(vm, key);
  Value answer = TRY(trap.call(vm, key.to_value(vm)));
  if (!answer.is_object() && !answer.is_undefined())
    return trap.violation(vm, "trap returned neither an object nor undefined", key);
  Property actual = TRY(trap.target->get_own(vm, key));
  if (answer.is_undefined()) {
    TRY(check_absence(vm, trap, key, actual));
    return Property{};
  }
  bool is_extensible = TRY(trap.target->is_extensible(vm));
  Property completed = merge_descriptor(vm, {}, true, TRY(to_property_descriptor(vm, answer)));
  TRY(check_descriptor(vm, trap, key, PropertyDescriptor::of(completed), actual, is_extensible));
  return completed;
}

Result<bool> proxy_define_own(Vm& vm, Object* proxy, PropertyKey key, const PropertyDescriptor& descriptor) {
  Trap trap = TRY(find_trap(vm, proxy, Atom::defineProperty));
  if (trap.is_missing()) return trap.target->define_own(vm, key, descriptor, OnFailure::ReturnFalse);
  if (!TRY(trap.test(vm, key.to_value(vm), from_property_descriptor(vm, descriptor)))) return false;
  Property actual = TRY(trap.target->get_own(vm, key));
  TRY(check_descriptor(vm, trap, key, descriptor, actual, TRY(trap.target->is_extensible(vm))));
  return true;
}

Result<bool> proxy_has(Vm& vm, Object* proxy, PropertyKey key) {
  Trap trap = TRY(find_trap(vm, proxy, Atom::has));
  if (trap.is_missing()) return trap.target->has(vm, key);
  if (TRY(trap.test(vm, key.to_value(vm)))) return true;
  TRY(check_absence(vm, trap, key, TRY(trap.target->get_own(vm, key))));
  return false;
}

Result<Value> proxy_get(Vm& vm, Object* proxy, PropertyKey key, Value receiver) {
  Trap trap = TRY(find_trap(vm, proxy, Atom::get));
  if (trap.is_missing()) return trap.target->get(vm, key, receiver);
  Value answer = TRY(trap.call(vm, key.to_value(vm), receiver));
  Property actual = TRY(trap.target->get_own(vm, key));
  if (!actual || actual.is_configurable() || actual.is_writable()) return answer;
  bool is_true = actual.is_accessor() ? !actual.accessor().getter.is_undefined() || answer.is_undefined()
                                      : same_value(vm, answer, actual.value);
  if (!is_true) return trap.violation(vm, "trap did not return the target's unchangeable value", key);
  return answer;
}

Result<bool> proxy_set(Vm& vm, Object* proxy, PropertyKey key, Value value, Value receiver) {
  Trap trap = TRY(find_trap(vm, proxy, Atom::set));
  if (trap.is_missing()) return trap.target->set(vm, key, value, receiver, OnFailure::ReturnFalse);
  if (!TRY(trap.test(vm, key.to_value(vm), value, receiver))) return false;
  Property actual = TRY(trap.target->get_own(vm, key));
  if (!actual || actual.is_configurable() || actual.is_writable()) return true;
  bool is_possible =
      actual.is_accessor() ? !actual.accessor().setter.is_undefined() : same_value(vm, value, actual.value);
  if (!is_possible) return trap.violation(vm, "trap accepted a change to the target's unchangeable value", key);
  return true;
}

Result<bool> proxy_remove(Vm& vm, Object* proxy, PropertyKey key) {
  Trap trap = TRY(find_trap(vm, proxy, Atom::deleteProperty));
  if (trap.is_missing()) return trap.target->remove(vm, key, OnFailure::ReturnFalse);
  if (!TRY(trap.test(vm, key.to_value(vm)))) return false;
  TRY(check_absence(vm, trap, key, TRY(trap.target->get_own(vm, key))));
  return true;
}

Result<void> read_key_list(Vm& vm, const Trap& trap, Value list, RootedValues& key_words) {
  if (!list.is_object()) return trap.violation(vm, "trap did not return an object");
  uint64_t length = TRY(length_of_array_like(vm, list.as_object()));
  for (uint64_t index = 0; index < length; ++index) {
    if (index == Object::kMaxDenseLength) return vm.range_error("Too many keys");
    Value key = TRY(list.as_object()->get(vm, PropertyKey::from_integer(vm, index)));
    if (!key.is_string() && !key.is_symbol()) return vm.type_error("{} is not a valid property name", key);
    key_words.push_back(TRY(to_property_key(vm, key)).word());
  }
  return {};
}

Result<void> proxy_own_keys(Vm& vm, Object* proxy, RootedValues& key_words) {
  Trap trap = TRY(find_trap(vm, proxy, Atom::ownKeys));
  if (trap.is_missing()) return trap.target->own_keys(vm, key_words);
  RootedValues answer(vm);
  TRY(read_key_list(vm, trap, TRY(trap.call(vm)), answer));
  key_words.insert(key_words.end(), answer.begin(), answer.end());
  std::ranges::sort(answer, {}, &Value::bits);
  if (auto twice = std::ranges::adjacent_find(answer); twice != answer.end()) {
    return trap.violation(vm, "trap returned duplicate entries", PropertyKey::from_word(*twice));
  }

  bool is_extensible = TRY(trap.target->is_extensible(vm));
  RootedValues actual(vm);
  TRY(trap.target->own_keys(vm, actual));
  std::optional<PropertyKey> missing;
  for (Value word : actual) {
    Property property = TRY(trap.target->get_own(vm, PropertyKey::from_word(word)));
    bool is_required = !is_extensible || (property && !property.is_configurable());
    if (is_required && !std::ranges::binary_search(answer, word.bits(), {}, &Value::bits))
      missing = PropertyKey::from_word(word);
  }
  if (missing) return trap.violation(vm, "trap left out a key that the target cannot lose", *missing);
  if (!is_extensible && answer.size() != actual.size())
    return trap.violation(vm, "trap returned extra keys for a non-extensible target");
  return {};
}

Result<Value> enter_proxy(Vm& vm, const Call& call) {
  Trap trap = TRY(find_trap(vm, call.callee(), call.is_construct() ? Atom::construct : Atom::apply));
  if (!call.is_construct()) {
    if (trap.is_missing()) return call_with_list(vm, trap.target, call.receiver(), call.arguments());
    return trap.call(vm, call.receiver(), Array::create(vm, call.arguments()));
  }
  if (trap.is_missing()) return construct_with_list(vm, trap.target, call.arguments(), call.new_target);
  Value answer = TRY(trap.call(vm, Array::create(vm, call.arguments()), call.new_target));
  if (!answer.is_object()) return trap.violation(vm, "trap did not return an object");
  return answer;
}

}  // namespace

constexpr ExoticMethods kProxyMethods{.get_prototype = proxy_get_prototype,
                                      .set_prototype = proxy_set_prototype,
                                      .is_extensible = proxy_is_extensible,
                                      .prevent_extensions = proxy_prevent_extensions,
                                      .get_own = proxy_get_own,
                                      .define_own = proxy_define_own,
                                      .has = proxy_has,
                                      .get = proxy_get,
                                      .set = proxy_set,
                                      .remove = proxy_remove,
                                      .own_keys = proxy_own_keys};

Proxy* Proxy::create(Vm& vm, Object* target, Object* handler) {
  auto* proxy = make_object<Proxy>(vm, nullptr);
  proxy->flags = target->flags & (kCallable | kConstructor);
  proxy->entry = enter_proxy;
  proxy->target.initialize(target);
  proxy->handler.initialize(handler);
  return proxy;
}

Result<Object*> Proxy::live_target(Vm& vm) const {
  if (handler == nullptr) return vm.type_error("Cannot use a proxy that has been revoked");
  return target.get();
}

}  // namespace retrace
