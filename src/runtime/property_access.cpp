#include "runtime/property_access.h"

#include "runtime/named_properties.h"

namespace retrace {

namespace {

using Kind = PropertyAccess::Kind;

// Testing a watchpoint walks one link per prototype.
constexpr size_t kMaxChainLength = 32;

// What a search up the prototype chain found, and the watchpoint that vouches for it.
struct Inherited {
  Property property;
  Watchpoint* watch = nullptr;  // Null for an empty chain.
};

std::optional<Inherited> watch_inherited(Vm& vm, Object* holder, PropertyKey key, size_t depth = 0) {
  if (holder == nullptr) return Inherited{};
  Shape* shape = holder->shape(vm);
  ASSERT(shape->is_prototype());
  if (depth == kMaxChainLength || exotic_for(*shape, key) != nullptr) return std::nullopt;
  Inherited found{find_named(vm, holder, key)};
  if (!found.property) {
    std::optional<Inherited> further = watch_inherited(vm, shape->prototype(), key, depth + 1);
    if (!further) return std::nullopt;
    found = *further;
  }
  found.watch = Dictionary::watch(vm, *shape, key, found.watch);
  if (found.watch == nullptr) return std::nullopt;
  return found;
}

bool is_on_chain(Vm& vm, Object* holder, PropertyKey key) {
  for (size_t depth = 0; holder != nullptr && depth < kMaxChainLength; ++depth) {
    if (holder->shape(vm)->find(key)) return true;
    holder = holder->shape(vm)->prototype();
  }
  return false;
}

// A dictionary needs a watchpoint of its own to prove that it lacks a key. That pays for the methods of an object that
// there are few of, but not for the misses of a map.
bool is_worth_watching(Vm& vm, const Shape& dictionary, PropertyKey key) {
  constexpr uint32_t kMinKeys = 12;
  if (dictionary.is_prototype()) return true;
  bool is_rare = dictionary.slot_count() >= kMinKeys || dictionary.object_class().kind >= CellKind::Closure;
  return is_rare && is_on_chain(vm, dictionary.prototype(), key);
}

// For a key that the shape lacks.
std::optional<Inherited> watch_absent(Vm& vm, Shape* shape, PropertyKey key) {
  if (key.is_private() || (shape->is_dictionary() && !is_worth_watching(vm, *shape, key))) return std::nullopt;
  std::optional<Inherited> found = watch_inherited(vm, shape->prototype(), key);
  if (!found || !shape->is_dictionary()) return found;
  found->watch = Dictionary::watch(vm, *shape, key, found->watch);
  if (found->watch == nullptr) return std::nullopt;
  shape->note_cached(vm);
  return found;
}

PropertyAccess inherited_read(const std::optional<Inherited>& found) {
  if (!found) return {};
  Property property = found->property;
  PropertyAccess access{
      .kind = Kind::Constant, .value = property ? property.value : Value::undefined(), .watch = found->watch};
  if (property.is_accessor()) {
    access.value = property.accessor().getter;
    if (!access.value.is_undefined()) access.kind = Kind::Accessor;
  }
  return access;
}

PropertyAccess own_access(Vm& vm, Shape* shape, ShapeEntry entry) {
  shape->note_cached(vm);
  return {.kind = (entry.attributes & kAccessor) != 0 ? Kind::OwnAccessor : Kind::OwnSlot,
          .location = shape->location_of(entry.slot)};
}

PropertyAccess addition(Vm& vm, Shape* shape, PropertyKey key, Watchpoint* watch,
                        Attributes attributes = kDefaultAttributes) {
  if (!shape->can_transition() || !shape->is_extensible() || is_lazy_closure(*shape)) return {};
  return {.kind = Kind::AddSlot,
          .grows = shape->is_full(),
          .location = shape->location_of(shape->slot_count()),
          .new_shape = shape->with_property(vm, key, attributes),
          .watch = watch};
}

Watchpoint* watch_links(Vm& vm, Object* prototype, size_t depth) {
  Shape* shape = prototype->shape(vm);
  const ExoticMethods* exotic = shape->object_class().exotic;
  if (depth == kMaxChainLength || (exotic != nullptr && exotic->get_prototype != nullptr)) return nullptr;
  Watchpoint* next = nullptr;
  if (shape->prototype() != nullptr) {
    next = watch_links(vm, shape->prototype(), depth + 1);
    if (next == nullptr) return nullptr;
  }
  return Dictionary::watch(vm, *shape, Dictionary::prototype_link(), next);
}

}  // namespace

PropertyAccess analyze_get(Vm& vm, Shape* shape, PropertyKey key) {
  ASSERT(!key.is_index());
  if (exotic_for(*shape, key) != nullptr) return {};
  if (std::optional<ShapeEntry> entry = shape->find(key)) return own_access(vm, shape, *entry);
  return inherited_read(watch_absent(vm, shape, key));
}

PropertyAccess analyze_set(Vm& vm, Shape* shape, PropertyKey key) {
  ASSERT(!key.is_index());
  if (shape->is_prototype() || is_lazy_closure(*shape) || exotic_for(*shape, key) != nullptr) return {};
  if (std::optional<ShapeEntry> entry = shape->find(key)) {
    return (entry->attributes & (kWritable | kAccessor)) != 0 ? own_access(vm, shape, *entry) : PropertyAccess{};
  }
  std::optional<Inherited> found = watch_absent(vm, shape, key);
  if (!found) return {};
  Property inherited = found->property;
  if (!inherited || inherited.is_writable()) return addition(vm, shape, key, found->watch);
  if (!inherited.is_accessor() || inherited.accessor().setter.is_undefined()) return {};
  return {.kind = Kind::Accessor, .value = inherited.accessor().setter, .watch = found->watch};
}

PropertyAccess analyze_define(Vm& vm, Shape* shape, PropertyKey key) {
  ASSERT(!key.is_index());
  if (shape->is_prototype() || exotic_for(*shape, key) != nullptr) return {};
  std::optional<ShapeEntry> entry = shape->find(key);
  if (!entry) return addition(vm, shape, key, nullptr);
  return entry->attributes == kDefaultAttributes && !key.is_private() ? own_access(vm, shape, *entry)
                                                                      : PropertyAccess{};
}

PropertyAccess analyze_private_field(Vm& vm, Shape* shape, PropertyKey key) {
  return shape->find(key) ? PropertyAccess{} : addition(vm, shape, key, nullptr, kWritable);
}

PropertyAccess analyze_inherited(Vm& vm, Object* prototype, PropertyKey key) {
  ASSERT(!key.is_index());
  if (key.is_private()) return {};
  prototype->become_prototype(vm);
  return inherited_read(watch_inherited(vm, prototype, key));
}

Watchpoint* watch_prototype_chain(Vm& vm, Object* prototype) {
  if (prototype == nullptr) return Watchpoint::create(vm);
  prototype->become_prototype(vm);
  return watch_links(vm, prototype, 0);
}

}  // namespace retrace
