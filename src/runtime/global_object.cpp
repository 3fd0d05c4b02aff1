#include "runtime/global_object.h"

#include "runtime/named_properties.h"

namespace retrace {

namespace {

constexpr uint16_t kAttributeBits = 0xff;

// A factory's address, with a bit that makes it a number to all who look.
constexpr uint64_t kFactoryTag = uint64_t{1} << 49;

GlobalObject* as_global(Object* object) { return static_cast<GlobalObject*>(object); }

GlobalCell* create_cell(Vm& vm, Value value, uint16_t flags) {
  auto* cell = make_cell<GlobalCell>(vm);
  cell->flags = flags;
  cell->value.initialize(value);
  return cell;
}

void fire(Vm& vm, GlobalCell* cell) {
  Watchpoint* watchpoint = cell->watchpoint;
  cell->watchpoint.initialize(nullptr);
  if (watchpoint != nullptr) watchpoint->fire(vm);
}

// The name no longer means what this slot holds.
void retire(Vm& vm, Value stored) {
  auto* cell = stored.as_if<GlobalCell>();
  if (cell == nullptr) return;
  cell->value.initialize(Value::empty());
  cell->flags &= ~GlobalCell::kMutated;
  fire(vm, cell);
}

void store(Vm& vm, Object* global, PropertyKey key, Property stored) {
  std::optional<ShapeEntry> entry = global->shape(vm)->find(key);
  if (!entry) return add_named(vm, global, key, stored);
  retire(vm, property_at(global, *global->shape(vm), *entry).value);
  replace_named(vm, global, key, *entry, stored);
}

Result<Property> global_get_own(Vm& vm, Object* global, PropertyKey key) { return as_global(global)->read(vm, key); }

Result<bool> global_define_own(Vm& vm, Object* global, PropertyKey key, const PropertyDescriptor& descriptor) {
  if (key.is_index()) return global->ordinary_define_own(vm, key, descriptor);
  Property current = as_global(global)->read(vm, key);
  Property merged = merge_descriptor(vm, current, global->shape(vm)->is_extensible(), descriptor);
  if (merged) as_global(global)->put(vm, key, merged);
  return static_cast<bool>(merged);
}

Result<bool> global_remove(Vm& vm, Object* global, PropertyKey key) {
  Property stored = find_named(vm, global, key);
  if (stored && stored.is_configurable()) retire(vm, stored.value);
  return global->ordinary_remove(vm, key);
}

}  // namespace

constexpr ExoticMethods kGlobalObjectMethods{
    .get_own = global_get_own, .define_own = global_define_own, .remove = global_remove};

void GlobalCell::write(Vm& vm, Value new_value) {
  Value old = value;
  if (old == new_value) return;
  value.set(vm, this, new_value);
  if (is_mutated()) return;
  if (!old.is_undefined() && !old.is_empty() && (flags & kWritable) != 0) flags |= kMutated;
  fire(vm, this);
}

void GlobalCell::expect_mutation(Vm& vm) {
  if (is_mutated()) return;
  flags |= kMutated;
  fire(vm, this);
}

Watchpoint* GlobalCell::watch(Vm& vm) {
  if (watchpoint == nullptr) watchpoint.set(vm, this, Watchpoint::create(vm));
  return watchpoint;
}

GlobalObject* GlobalObject::create(Vm& vm) {
  constexpr uint32_t kRoom = 127;
  auto* global = make_object<GlobalObject>(vm, vm.intrinsic(Intrinsic::ObjectPrototype));
  global->realm_.initialize(vm.realm);
  global->make_dictionary(vm, kRoom);
  return global;
}

// What the slot holds once its factory, if any, has run.
Value GlobalObject::force(Vm& vm, PropertyKey key, const ShapeEntry& entry) {
  Value stored = property_at(this, *shape(vm), entry).value;
  if (stored.is_cell()) return stored;
  RealmScope scope(vm, realm_);
  Value value = reinterpret_cast<Factory>(stored.bits() ^ kFactoryTag)(vm, key);
  if ((entry.attributes & kAccessor) == 0) value = create_cell(vm, value, entry.attributes);
  store(vm, this, key, {value, entry.attributes});
  return value;
}

Property GlobalObject::read(Vm& vm, PropertyKey key) {
  if (key.is_index()) return ordinary_get_own(vm, key);
  std::optional<ShapeEntry> entry = shape(vm)->find(key);
  if (!entry) return {};
  Value stored = force(vm, key, *entry);
  return {stored.is<GlobalCell>() ? stored.as<GlobalCell>()->value.get() : stored, entry->attributes};
}

void GlobalObject::put(Vm& vm, PropertyKey key, Property property) {
  if (property.is_accessor()) return store(vm, this, key, property);
  Property stored = find_named(vm, this, key);
  if (stored && stored.attributes == property.attributes && stored.value.is<GlobalCell>()) {
    return stored.value.as<GlobalCell>()->write(vm, property.value);
  }
  store(vm, this, key, {create_cell(vm, property.value, property.attributes), property.attributes});
}

void GlobalObject::define_lazily(Vm& vm, PropertyKey name, Factory factory, Attributes attributes) {
  store(vm, this, name, {Value::from_bits(reinterpret_cast<uintptr_t>(factory) | kFactoryTag), attributes});
}

GlobalCell* GlobalObject::find_binding(Vm& vm, PropertyKey name) {
  GlobalCell* lexical = find_lexical(vm, name);
  return lexical != nullptr ? lexical : find_property(vm, name);
}

GlobalCell* GlobalObject::find_property(Vm& vm, PropertyKey name) {
  std::optional<ShapeEntry> entry = shape(vm)->find(name);
  return entry ? force(vm, name, *entry).as_if<GlobalCell>() : nullptr;
}

GlobalCell* GlobalObject::find_lexical(Vm& vm, PropertyKey name) {
  return lexicals_ != nullptr ? static_cast<GlobalCell*>(find_named(vm, lexicals_, name).value.as_cell()) : nullptr;
}

GlobalCell* GlobalObject::declare_lexical(Vm& vm, PropertyKey name, bool is_const) {
  // Code may hold the cell of a property that is about to be shadowed, so the property moves to a new one.
  Property stored = find_named(vm, this, name);
  if (stored && stored.value.is<GlobalCell>()) {
    const auto* shadowed = stored.value.as<GlobalCell>();
    store(vm, this, name, {create_cell(vm, shadowed->value, shadowed->flags & kAttributeBits), stored.attributes});
  }
  if (lexicals_ == nullptr) lexicals_.set(vm, this, create_dictionary(vm));
  GlobalCell* cell = create_cell(vm, Value::empty(), GlobalCell::kLexical | (is_const ? kFrozen : kWritable));
  lexicals_->put_own(vm, name, cell);
  return cell;
}

}  // namespace retrace
