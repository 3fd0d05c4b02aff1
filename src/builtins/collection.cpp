// Map and Set. https://tc39.es/ecma262/#sec-keyed-collections
#include "builtins/collection.h"

namespace retrace {

namespace {

// In a Set, the key is the value too.
template <typename Table>
Value value_of(const Value* entry) {
  return entry[Table::kHasValues ? 1 : 0];
}

template <typename Table>
Result<Value> table_has(Vm& vm, const Call& call) {
  return Value::boolean(TRY(receiver_as<Table>(vm, call))->find(vm, call[0]) != nullptr);
}

template <typename Table>
Result<Value> table_put(Vm& vm, const Call& call) {
  TRY(TRY(receiver_as<Table>(vm, call))->put(vm, call[0], call[1]));
  return call.receiver();
}

template <typename Table>
Result<Value> table_delete(Vm& vm, const Call& call) {
  return Value::boolean(TRY(receiver_as<Table>(vm, call))->remove(vm, call[0]));
}

template <typename Table>
Result<Value> table_clear(Vm& vm, const Call& call) {
  TRY(receiver_as<Table>(vm, call))->clear();
  return Value::undefined();
}

template <typename Table>
Result<Value> table_size(Vm& vm, const Call& call) {
  return Value::int32(static_cast<int32_t>(TRY(receiver_as<Table>(vm, call))->size()));
}

template <typename Table>
Result<Value> table_for_each(Vm& vm, const Call& call) {
  Table* table = TRY(receiver_as<Table>(vm, call));
  Object* callback = TRY(require_callable(vm, call[0]));
  typename Table::Cursor cursor;
  while (const Value* entry = table->next(cursor))
    TRY(call_function(vm, callback, call[1], value_of<Table>(entry), entry[0], table));
  return Value::undefined();
}

template <typename Table, IterationKind kKind>
Result<Value> table_iterate(Vm& vm, const Call& call) {
  Table* table = TRY(receiver_as<Table>(vm, call));
  auto* iterator = vm.make<TableIterator<Table>>(Table::kHasValues ? Intrinsic::MapIteratorPrototype
                                                                   : Intrinsic::SetIteratorPrototype);
  iterator->table = table;
  iterator->iteration = kKind;
  return iterator;
}

template <typename Table>
Result<Value> table_step(Vm& vm, Object* object) {
  auto* iterator = static_cast<TableIterator<Table>*>(object);
  if (iterator->table == nullptr) return Value::empty();
  const Value* entry = iterator->table->next(iterator->cursor);
  vm.write_barrier(iterator);
  if (entry == nullptr) {
    iterator->table = nullptr;
    iterator->cursor = {};
    return Value::empty();
  }
  const Value pair[]{entry[0], value_of<Table>(entry)};
  if (iterator->iteration == IterationKind::Entries) return Array::create(vm, pair);
  return pair[iterator->iteration == IterationKind::Keys ? 0 : 1];
}

template <typename Table>
Value make_next(Vm& vm) {
  NativeId id = Table::kHasValues ? NativeId::MapIteratorNext : NativeId::SetIteratorNext;
  return NextFunction::create(vm, id, TableIterator<Table>::kKind, table_step<Table>);
}

Result<Value> map_get(Vm& vm, const Call& call) {
  const Value* entry = TRY(receiver_as<Map>(vm, call))->find(vm, call[0]);
  return entry != nullptr ? entry[1] : Value::undefined();
}

// https://tc39.es/ecma262/#sec-map.prototype.getorinsert
template <bool kIsComputed>
Result<Value> map_get_or_insert(Vm& vm, const Call& call) {
  Map* map = TRY(receiver_as<Map>(vm, call));
  if (kIsComputed) TRY(require_callable(vm, call[1]));
  if (const Value* entry = map->find(vm, call[0])) return entry[1];
  Value value = kIsComputed ? TRY(call_function(vm, call[1], Value::undefined(), Map::normalize(call[0]))) : call[1];
  TRY(map->put(vm, call[0], value));
  return value;
}

// https://tc39.es/ecma262/#sec-map.groupby
Result<Value> map_group_by(Vm& vm, const Call& call) {
  Object* callback = TRY(require_callable(vm, call[1]));
  Map* groups = vm.make<Map>(Intrinsic::MapPrototype);
  int64_t index = 0;
  TRY(iterate(vm, call[0], [&](Value value) -> Result<void> {
    Value key = TRY(call_function(vm, callback, Value::undefined(), value, Value::integer(index++)));
    const Value* entry = groups->find(vm, key);
    if (entry == nullptr) return groups->put(vm, key, Array::create(vm, {&value, 1}));
    entry[1].as<Array>()->push(vm, value);
    return {};
  }));
  return groups;
}

constexpr PropertySpec kMapStatics[]{method("groupBy", map_group_by, 2), kSpeciesGetter};

constexpr PropertySpec kMapMethods[]{
    method("get", map_get, 1),
    method("set", table_put<Map>, 2),
    method("has", table_has<Map>, 1),
    method("delete", table_delete<Map>, 1),
    method("clear", table_clear<Map>, 0),
    method("entries", table_iterate<Map, IterationKind::Entries>, 0),
    method("forEach", table_for_each<Map>, 1),
    method("keys", table_iterate<Map, IterationKind::Keys>, 0),
    getter("size", table_size<Map>),
    method("values", table_iterate<Map, IterationKind::Values>, 0),
    method("getOrInsert", map_get_or_insert<false>, 2),
    method("getOrInsertComputed", map_get_or_insert<true>, 2),
    to_string_tag("Map"),
    alias(WellKnown::iterator, "entries"),
};

constexpr PropertySpec kSetStatics[]{kSpeciesGetter};

constexpr PropertySpec kSetMethods[]{
    method("has", table_has<Set>, 1),
    method("add", table_put<Set>, 1),
    method("delete", table_delete<Set>, 1),
    method("clear", table_clear<Set>, 0),
    method("entries", table_iterate<Set, IterationKind::Entries>, 0),
    method("forEach", table_for_each<Set>, 1),
    getter("size", table_size<Set>),
    method("values", table_iterate<Set, IterationKind::Values>, 0),
    alias("keys", "values"),
    to_string_tag("Set"),
    alias(WellKnown::iterator, "values"),
};

constexpr PropertySpec kMapIteratorMethods[]{computed("next", make_next<Map>), to_string_tag("Map Iterator")};
constexpr PropertySpec kSetIteratorMethods[]{computed("next", make_next<Set>), to_string_tag("Set Iterator")};

Result<Value> entry_part(Vm& vm, Object* entry, uint32_t index) {
  Value part = entry->is<Array>() ? entry->dense_element(index) : Value::empty();
  return part.is_empty() ? entry->get(vm, PropertyKey::from_index(index)) : part;
}

}  // namespace

// https://tc39.es/ecma262/#sec-add-entries-from-iterable
Result<void> fill_collection(Vm& vm, Object* collection, Value iterable, bool has_values) {
  Object* adder = TRY(require_callable(vm, TRY(get_property(vm, collection, has_values ? Atom::set : Atom::add))));
  return iterate(vm, iterable, [&](Value item) -> Result<Value> {
    if (!has_values) return call_function(vm, adder, collection, item);
    if (!item.is_object()) return vm.type_error("Iterator value {} is not an entry object", item);
    Value key = TRY(entry_part(vm, item.as_object(), 0));
    return call_function(vm, adder, collection, key, TRY(entry_part(vm, item.as_object(), 1)));
  });
}

const ObjectSpec kMapSpec{.name = "Map",
                          .entry = collection_constructor<Map, Intrinsic::MapPrototype, true>,
                          .is_constructor = true,
                          .properties = kMapStatics};
const ObjectSpec kMapPrototypeSpec{.properties = kMapMethods};
const ObjectSpec kMapIteratorPrototypeSpec{.prototype = Intrinsic::IteratorPrototype,
                                           .properties = kMapIteratorMethods};

const ObjectSpec kSetSpec{.name = "Set",
                          .entry = collection_constructor<Set, Intrinsic::SetPrototype, false>,
                          .is_constructor = true,
                          .properties = kSetStatics};
const ObjectSpec kSetPrototypeSpec{.properties = kSetMethods, .more_properties = kSetOperations};
const ObjectSpec kSetIteratorPrototypeSpec{.prototype = Intrinsic::IteratorPrototype,
                                           .properties = kSetIteratorMethods};

}  // namespace retrace
