// WeakMap, WeakSet, WeakRef and FinalizationRegistry.
#include "runtime/weak.h"

#include "builtins/collection.h"

namespace retrace {

namespace {

Result<Cell*> require_weak_target(Vm& vm, Value value) {
  if (!can_be_held_weakly(value)) return vm.type_error("{} cannot be held weakly", value);
  return value.as_cell();
}

// A cell that cannot be a key is simply not found.
Value lookup(const WeakTable* table, Value key) { return key.is_cell() ? table->find(key.as_cell()) : Value::empty(); }

// https://tc39.es/ecma262/#sec-weakmap-objects
template <typename Table>
Result<Value> weak_has(Vm& vm, const Call& call) {
  return Value::boolean(!lookup(TRY(receiver_as<Table>(vm, call)), call[0]).is_empty());
}

template <typename Table>
Result<Value> weak_put(Vm& vm, const Call& call) {
  Table* table = TRY(receiver_as<Table>(vm, call));
  table->put(vm, TRY(require_weak_target(vm, call[0])), std::is_same_v<Table, WeakMap> ? call[1] : Value::undefined());
  return table;
}

template <typename Table>
Result<Value> weak_delete(Vm& vm, const Call& call) {
  Table* table = TRY(receiver_as<Table>(vm, call));
  return Value::boolean(call[0].is_cell() && table->remove(call[0].as_cell()));
}

Result<Value> weak_map_get(Vm& vm, const Call& call) {
  Value value = lookup(TRY(receiver_as<WeakMap>(vm, call)), call[0]);
  return value.is_empty() ? Value::undefined() : value;
}

template <bool kIsComputed>
Result<Value> weak_map_get_or_insert(Vm& vm, const Call& call) {
  WeakMap* map = TRY(receiver_as<WeakMap>(vm, call));
  Cell* key = TRY(require_weak_target(vm, call[0]));
  if (kIsComputed) TRY(require_callable(vm, call[1]));
  if (Value present = map->find(key); !present.is_empty()) return present;
  Value value = kIsComputed ? TRY(call_function(vm, call[1], Value::undefined(), key)) : call[1];
  map->put(vm, key, value);
  return value;
}

// https://tc39.es/ecma262/#sec-weak-ref-objects
Result<Value> weak_ref_constructor(Vm& vm, const Call& call) {
  TRY(require_new(vm, call));
  Cell* target = TRY(require_weak_target(vm, call[0]));
  WeakRef* reference = TRY(create_from_constructor<WeakRef>(vm, call, Intrinsic::WeakRefPrototype));
  reference->set_target(vm, target);
  return reference;
}

Result<Value> weak_ref_deref(Vm& vm, const Call& call) { return TRY(receiver_as<WeakRef>(vm, call))->dereference(vm); }

// https://tc39.es/ecma262/#sec-finalization-registry-objects
Result<Value> registry_constructor(Vm& vm, const Call& call) {
  TRY(require_new(vm, call));
  Object* callback = TRY(require_callable(vm, call[0]));
  auto* registry =
      TRY(create_from_constructor<FinalizationRegistry>(vm, call, Intrinsic::FinalizationRegistryPrototype));
  registry->callback.initialize(callback);
  return registry;
}

Result<Value> registry_register(Vm& vm, const Call& call) {
  auto* registry = TRY(receiver_as<FinalizationRegistry>(vm, call));
  Cell* target = TRY(require_weak_target(vm, call[0]));
  if (call[0] == call[1]) return vm.type_error("The held value must not be the target");
  Cell* token = call[2].is_undefined() ? nullptr : TRY(require_weak_target(vm, call[2]));
  TRY(registry->add(vm, target, call[1], token));
  return Value::undefined();
}

Result<Value> registry_unregister(Vm& vm, const Call& call) {
  auto* registry = TRY(receiver_as<FinalizationRegistry>(vm, call));
  return Value::boolean(registry->unregister(vm, TRY(require_weak_target(vm, call[0]))));
}

constexpr PropertySpec kWeakMapMethods[]{
    method("delete", weak_delete<WeakMap>, 1),
    method("get", weak_map_get, 1),
    method("set", weak_put<WeakMap>, 2),
    method("has", weak_has<WeakMap>, 1),
    method("getOrInsert", weak_map_get_or_insert<false>, 2),
    method("getOrInsertComputed", weak_map_get_or_insert<true>, 2),
    to_string_tag("WeakMap"),
};

constexpr PropertySpec kWeakSetMethods[]{
    method("delete", weak_delete<WeakSet>, 1),
    method("has", weak_has<WeakSet>, 1),
    method("add", weak_put<WeakSet>, 1),
    to_string_tag("WeakSet"),
};

constexpr PropertySpec kWeakRefMethods[]{method("deref", weak_ref_deref, 0), to_string_tag("WeakRef")};

constexpr PropertySpec kRegistryMethods[]{
    method("register", registry_register, 2),
    method("unregister", registry_unregister, 1),
    to_string_tag("FinalizationRegistry"),
};

}  // namespace

const ObjectSpec kWeakMapSpec{.name = "WeakMap",
                              .entry = collection_constructor<WeakMap, Intrinsic::WeakMapPrototype, true>,
                              .is_constructor = true};
const ObjectSpec kWeakMapPrototypeSpec{.properties = kWeakMapMethods};

const ObjectSpec kWeakSetSpec{.name = "WeakSet",
                              .entry = collection_constructor<WeakSet, Intrinsic::WeakSetPrototype, false>,
                              .is_constructor = true};
const ObjectSpec kWeakSetPrototypeSpec{.properties = kWeakSetMethods};

const ObjectSpec kWeakRefSpec{.name = "WeakRef", .entry = weak_ref_constructor, .length = 1, .is_constructor = true};
const ObjectSpec kWeakRefPrototypeSpec{.properties = kWeakRefMethods};

const ObjectSpec kFinalizationRegistrySpec{
    .name = "FinalizationRegistry", .entry = registry_constructor, .length = 1, .is_constructor = true};
const ObjectSpec kFinalizationRegistryPrototypeSpec{.properties = kRegistryMethods};

}  // namespace retrace
