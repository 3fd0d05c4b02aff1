// The internal methods: https://tc39.es/ecma262/#sec-ordinary-object-internal-methods-and-internal-slots
//
// Where the specification recurses up the prototype chain these loop, and hand over only to a class that overrides the
// method.
#include "runtime/object.h"

#include <algorithm>

#include "runtime/elements.h"
#include "runtime/named_properties.h"

namespace retrace {

namespace {

constexpr uint32_t kUsualPropertyCount = 5;

const ExoticMethods& exotic_of(const Shape& shape) {
  static constexpr ExoticMethods kOrdinary{};
  return shape.object_class().exotic != nullptr ? *shape.object_class().exotic : kOrdinary;
}

[[gnu::always_inline]] inline Property find_stored(Object* object, const Shape& shape, PropertyKey key) {
  if (key.is_index() && !shape.is_sparse()) return {object->dense_element(key.as_index()), kDefaultAttributes};
  std::optional<ShapeEntry> entry = shape.find(key);
  return entry ? property_at(object, shape, *entry) : Property{};
}

void add_stored(Vm& vm, Object* object, PropertyKey key, Property property) {
  if (key.is_index()) return add_element(vm, object, key.as_index(), property);
  add_named(vm, object, key, property);
}

void put_stored(Vm& vm, Object* object, PropertyKey key, Property property) {
  if (key.is_index() && !object->dense_element(key.as_index()).is_empty()) {
    if (property.attributes == kDefaultAttributes) return object->set_dense_element(vm, key.as_index(), property.value);
    make_sparse(vm, object);
  }
  std::optional<ShapeEntry> entry = object->shape(vm)->find(key);
  if (entry) return replace_named(vm, object, key, *entry, property);
  add_stored(vm, object, key, property);
}

// Private names are not inherited.
Object* next_holder(const Shape& shape, PropertyKey key) { return key.is_private() ? nullptr : shape.prototype(); }

Result<Value> read(Vm& vm, Property property, Value receiver) {
  if (!property.is_accessor()) [[likely]]
    return property.value;
  Value getter = property.accessor().getter;
  return getter.is_undefined() ? getter : call_function(vm, getter, receiver);
}

// The rest of OrdinarySetWithOwnDescriptor, once the search has ended with `found`, which may be absent.
Result<bool> assign(Vm& vm, Property found, PropertyKey key, Value value, Value receiver) {
  if (found && found.is_accessor()) {
    Value setter = found.accessor().setter;
    if (setter.is_undefined()) return false;
    TRY(call_function(vm, setter, receiver, value));
    return true;
  }
  if ((found && !found.is_writable()) || !receiver.is_object()) return false;
  Object* target = receiver.as_object();
  Property own = TRY(target->get_own(vm, key));
  if (own && !own.is_writable()) return false;
  return target->define_own(vm, key, own ? PropertyDescriptor{.value = value} : PropertyDescriptor::data(value),
                            OnFailure::ReturnFalse);
}

// `is_absent_from_receiver` is for a receiver that is ordinary about the key, and is where the search began.
Result<bool> set_from(Vm& vm, Object* holder, PropertyKey key, Value value, Value receiver,
                      bool is_absent_from_receiver) {
  Property found;
  while (holder != nullptr) {
    const Shape* shape = holder->shape(vm);
    const ExoticMethods* exotic = exotic_for(*shape, key);
    if (exotic != nullptr && exotic->set != nullptr) return exotic->set(vm, holder, key, value, receiver);
    found = exotic != nullptr ? TRY(holder->get_own(vm, key)) : find_stored(holder, *shape, key);
    if (found) break;
    holder = next_holder(*shape, key);
  }
  if (!is_absent_from_receiver || (found && !found.is_writable())) return assign(vm, found, key, value, receiver);
  if (!receiver.as_object()->shape(vm)->is_extensible() && !key.is_private()) return false;
  add_stored(vm, receiver.as_object(), key, {value, kDefaultAttributes});
  return true;
}

Result<bool> try_set(Vm& vm, Object* object, PropertyKey key, Value value, Value receiver) {
  if (receiver != Value(object)) return set_from(vm, object, key, value, receiver, false);
  const Shape* shape = object->shape(vm);
  if (key.is_index() && !shape->is_sparse()) {
    if (object->dense_element(key.as_index()).is_empty()) {
      return set_from(vm, vm.no_indexed_prototypes->holds() ? nullptr : shape->prototype(), key, value, receiver, true);
    }
    object->set_dense_element(vm, key.as_index(), value);
    return true;
  }
  if (exotic_for(*shape, key) != nullptr) return set_from(vm, object, key, value, receiver, false);
  std::optional<ShapeEntry> entry = shape->find(key);
  if (!entry) return set_from(vm, next_holder(*shape, key), key, value, receiver, true);
  if ((entry->attributes & kWritable) == 0)
    return assign(vm, property_at(object, *shape, *entry), key, value, receiver);
  overwrite_named(vm, object, key, entry->slot, value);
  return true;
}

[[gnu::cold]] Thrown refuse_addition(Vm& vm, Object* object, PropertyKey key) {
  if (object->shape(vm)->is_extensible()) return vm.type_error("Cannot add property '{}' to {}", key, object);
  return vm.type_error("Cannot add property '{}', object is not extensible", key);
}

[[gnu::cold]] Thrown refuse_by_proxy(Vm& vm, const char* trap, PropertyKey key) {
  return vm.type_error("'{}' on proxy: trap returned falsish for property '{}'", trap, key);
}

[[gnu::cold]] Thrown refuse_set(Vm& vm, Object* object, PropertyKey key, Value receiver) {
  for (Object* holder = object; holder != nullptr; holder = holder->shape(vm)->prototype()) {
    if (holder->kind == CellKind::Proxy) return refuse_by_proxy(vm, "set", key);
    Property property = TRY(holder->get_own(vm, key));
    if (!property) continue;
    if (property.is_accessor())
      return vm.type_error("Cannot set property '{}' of {}, which has only a getter", key, receiver);
    if (!property.is_writable() || Value(holder) == receiver) {
      return vm.type_error("Cannot assign to read only property '{}' of {}", key, receiver);
    }
    break;
  }
  if (!receiver.is_object()) return vm.type_error("Cannot create property '{}' on {}", key, receiver);
  return refuse_addition(vm, receiver.as_object(), key);
}

[[gnu::cold]] Thrown refuse_definition(Vm& vm, Object* object, PropertyKey key) {
  if (object->kind == CellKind::Proxy) return refuse_by_proxy(vm, "defineProperty", key);
  if (TRY(object->get_own(vm, key))) return vm.type_error("Cannot redefine property: {}", key);
  return refuse_addition(vm, object, key);
}

}  // namespace

Object* Object::create(Vm& vm) { return vm.make<Object>(Intrinsic::ObjectPrototype); }

Object* Object::create(Vm& vm, Object* prototype, uint32_t expected_properties) {
  return make_object<Object>(vm, prototype, expected_properties > 0 ? expected_properties : kUsualPropertyCount);
}

void Object::trace(gc::Heap& heap, gc::Marker& marker) const {
  const Shape* own_shape = shape(heap);
  marker.mark(own_shape);
  marker.mark_words(this + 1, reinterpret_cast<const uint8_t*>(this) + own_shape->object_size());
  if (overflow_ != nullptr) {
    marker.mark(overflow_);
    const auto* slots = overflow_->data<Value>();
    marker.mark_words(slots, slots + own_shape->slot_count() - own_shape->inline_capacity());
  }
  if (&elements_header() != &kNoElements) {
    marker.mark_interior(&elements_header());
    marker.mark_words(elements_, elements_ + dense_length());
  }
}

Result<Object*> Object::get_prototype(Vm& vm) {
  auto method = exotic_of(*shape(vm)).get_prototype;
  return method != nullptr ? method(vm, this) : shape(vm)->prototype();
}

Result<bool> Object::set_prototype(Vm& vm, Object* prototype) {
  auto method = exotic_of(*shape(vm)).set_prototype;
  return method != nullptr ? method(vm, this, prototype) : ordinary_set_prototype(vm, prototype);
}

bool Object::ordinary_set_prototype(Vm& vm, Object* prototype) {
  Shape* old = shape(vm);
  if (prototype == old->prototype()) return true;
  if (!old->is_extensible() || (flags & kImmutablePrototype) != 0 || prototype == this) return false;
  // Only a prototype can be further up the chain. A proxy ends the search, since its shape has none.
  for (Object* link = prototype; old->is_prototype() && link != nullptr; link = link->shape(vm)->prototype()) {
    if (link == this) return false;
  }
  if (old->is_dictionary()) Dictionary::fire_all(vm, *old);
  set_shape(vm, old->with_prototype(vm, prototype));
  return true;
}

Result<bool> Object::is_extensible(Vm& vm) {
  auto method = exotic_of(*shape(vm)).is_extensible;
  return method != nullptr ? method(vm, this) : shape(vm)->is_extensible();
}

Result<bool> Object::prevent_extensions(Vm& vm) {
  if (auto method = exotic_of(*shape(vm)).prevent_extensions) return method(vm, this);
  ordinary_prevent_extensions(vm);
  return true;
}

void Object::ordinary_prevent_extensions(Vm& vm) { make_sparse(vm, this, Shape::kNotExtensible); }

Result<Property> Object::get_own(Vm& vm, PropertyKey key) {
  const Shape* own_shape = shape(vm);
  const ExoticMethods* exotic = exotic_for(*own_shape, key);
  if (exotic != nullptr && exotic->get_own != nullptr) return exotic->get_own(vm, this, key);
  return find_stored(this, *own_shape, key);
}

Property Object::ordinary_get_own(Vm& vm, PropertyKey key) { return find_stored(this, *shape(vm), key); }

Result<bool> Object::define_own(Vm& vm, PropertyKey key, const PropertyDescriptor& descriptor, OnFailure on_failure) {
  const ExoticMethods* exotic = exotic_for(*shape(vm), key);
  bool is_defined = exotic != nullptr && exotic->define_own != nullptr
                        ? TRY(exotic->define_own(vm, this, key, descriptor))
                        : ordinary_define_own(vm, key, descriptor);
  if (!is_defined && on_failure == OnFailure::Throw) return refuse_definition(vm, this, key);
  return is_defined;
}

bool Object::ordinary_define_own(Vm& vm, PropertyKey key, const PropertyDescriptor& descriptor) {
  Property current = ordinary_get_own(vm, key);
  Property merged = merge_descriptor(vm, current, shape(vm)->is_extensible() || key.is_private(), descriptor);
  if (!merged) return false;
  (current ? put_stored : add_stored)(vm, this, key, merged);
  return true;
}

Result<void> Object::create_data_property(Vm& vm, PropertyKey key, Value value) {
  const Shape* own_shape = shape(vm);
  bool is_ordinary = key.is_index() ? !own_shape->is_sparse() : exotic_for(*own_shape, key) == nullptr;
  if (is_ordinary && own_shape->is_extensible() && !find_stored(this, *own_shape, key)) {
    add_stored(vm, this, key, {value, kDefaultAttributes});
  } else {
    TRY(define_own(vm, key, PropertyDescriptor::data(value), OnFailure::Throw));
  }
  return {};
}

void Object::put_own(Vm& vm, PropertyKey key, Value value, Attributes attributes) {
  if (is<GlobalObject>() && !key.is_index() && !key.is_private()) {
    return static_cast<GlobalObject*>(this)->put(vm, key, {value, attributes});
  }
  settled_shape(vm, this);
  put_stored(vm, this, key, {value, attributes});
}

Result<bool> Object::has(Vm& vm, PropertyKey key) {
  for (Object* holder = this; holder != nullptr;) {
    const Shape* holder_shape = holder->shape(vm);
    if (const ExoticMethods* exotic = exotic_for(*holder_shape, key)) {
      if (exotic->has != nullptr) return exotic->has(vm, holder, key);
      if (TRY(holder->get_own(vm, key))) return true;
    } else if (find_stored(holder, *holder_shape, key)) {
      return true;
    }
    holder = next_holder(*holder_shape, key);
  }
  return false;
}

Result<bool> Object::ordinary_has(Vm& vm, PropertyKey key) {
  if (TRY(get_own(vm, key))) return true;
  TRY(vm.check_stack());
  Object* parent = shape(vm)->prototype();
  return parent != nullptr ? parent->has(vm, key) : false;
}

Result<Value> Object::get(Vm& vm, PropertyKey key) { return get(vm, key, this); }

Result<Value> Object::get(Vm& vm, PropertyKey key, Value receiver) {
  if (key.is_index()) {
    if (Value element = dense_element(key.as_index()); !element.is_empty()) return element;
  }
  for (Object* holder = this; holder != nullptr;) {
    const Shape* holder_shape = holder->shape(vm);
    const ExoticMethods* exotic = exotic_for(*holder_shape, key);
    if (exotic != nullptr && exotic->get != nullptr) return exotic->get(vm, holder, key, receiver);
    Property property = exotic != nullptr ? TRY(holder->get_own(vm, key)) : find_stored(holder, *holder_shape, key);
    if (property) return read(vm, property, receiver);
    holder = next_holder(*holder_shape, key);
  }
  return Value::undefined();
}

Result<Value> Object::ordinary_get(Vm& vm, PropertyKey key, Value receiver) {
  if (Property own = TRY(get_own(vm, key))) return read(vm, own, receiver);
  TRY(vm.check_stack());
  Object* parent = shape(vm)->prototype();
  return parent != nullptr ? parent->get(vm, key, receiver) : Value::undefined();
}

Result<void> Object::set(Vm& vm, PropertyKey key, Value value) {
  TRY(set(vm, key, value, this, OnFailure::Throw));
  return {};
}

Result<bool> Object::set(Vm& vm, PropertyKey key, Value value, Value receiver, OnFailure on_failure) {
  if (TRY(try_set(vm, this, key, value, receiver))) return true;
  if (on_failure == OnFailure::Throw) return refuse_set(vm, this, key, receiver);
  return false;
}

Result<bool> Object::ordinary_set(Vm& vm, PropertyKey key, Value value, Value receiver) {
  if (Property own = TRY(get_own(vm, key))) return assign(vm, own, key, value, receiver);
  TRY(vm.check_stack());
  return set_from(vm, shape(vm)->prototype(), key, value, receiver, false);
}

Result<bool> Object::remove(Vm& vm, PropertyKey key, OnFailure on_failure) {
  const ExoticMethods* exotic = exotic_for(*shape(vm), key);
  bool is_removed =
      exotic != nullptr && exotic->remove != nullptr ? TRY(exotic->remove(vm, this, key)) : ordinary_remove(vm, key);
  if (is_removed || on_failure == OnFailure::ReturnFalse) return is_removed;
  if (kind == CellKind::Proxy) return refuse_by_proxy(vm, "deleteProperty", key);
  return vm.type_error("Cannot delete property '{}' of {}", key, this);
}

bool Object::ordinary_remove(Vm& vm, PropertyKey key) {
  if (key.is_index() && key.as_index() < dense_length()) {
    elements_[key.as_index()] = Value::empty();
    return true;
  }
  std::optional<ShapeEntry> entry = shape(vm)->find(key);
  if (!entry) return true;
  if ((entry->attributes & kConfigurable) == 0) return false;
  remove_named(vm, this, entry->slot);
  return true;
}

Result<void> Object::own_keys(Vm& vm, RootedValues& key_words) {
  if (auto method = exotic_of(*shape(vm)).own_keys) return method(vm, this, key_words);
  ordinary_own_keys(vm, key_words);
  return {};
}

void Object::ordinary_own_keys(Vm& vm, RootedValues& key_words) {
  const Shape* own_shape = shape(vm);
  auto append_keys = [&](auto is_wanted) {
    for (uint32_t slot = 0; slot < own_shape->slot_count(); ++slot) {
      PropertyKey key = own_shape->key_at(slot);
      if (!key.word().is_empty() && is_wanted(key)) key_words.push_back(key.word());
    }
  };
  if (key_words.empty()) key_words.reserve(own_shape->slot_count() + 1);
  for (uint32_t index = 0; index < dense_length(); ++index) {
    if (!elements_[index].is_empty()) key_words.push_back(PropertyKey::from_index(index).word());
  }
  if (own_shape->has_index_keys()) {
    auto first = static_cast<ptrdiff_t>(key_words.size());
    append_keys([](PropertyKey key) { return key.is_index(); });
    std::ranges::sort(key_words.begin() + first, key_words.end(), {}, &Value::bits);
  }
  append_keys([](PropertyKey key) { return key.is_name(); });
  append_keys([](PropertyKey key) { return key.is_symbol() && !key.is_private(); });
}

}  // namespace retrace
