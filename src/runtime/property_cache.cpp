#include "runtime/property_cache.h"

#include "runtime/dictionary.h"

#include "runtime/operations.h"
#include "runtime/typed_array.h"

namespace retrace {

void SharedPropertyCache::add(Vm& vm, const Entry& entry) {
  heap_ = &vm;
  if (entries_[index_of(entry.question, entry.shape_id, entry.key)].shape_id != 0 &&
      ++evictions_ > entries_.size() / 2 && entries_.size() < kMaxSize) {
    entries_.assign(std::min(entries_.size() * 4, kMaxSize), {});
    mask_ = entries_.size() - 1;
    recent_.clear();
    evictions_ = 0;
  }
  size_t index = index_of(entry.question, entry.shape_id, entry.key);
  entries_[index] = entry;
  if (recent_.size() < entries_.size()) recent_.push_back(static_cast<uint32_t>(index));
}

// What survived one collection can die only in a full one, which is told by the change of colour.
void SharedPropertyCache::sweep_weak(const gc::Marker& marker) {
  uint8_t colour = gc_state & gc::kStatic;
  if (std::exchange(colour_, colour) != colour || recent_.size() == entries_.size()) {
    for (Entry& entry : entries_) drop_if_dead(entry, marker);
  } else {
    for (uint32_t index : recent_) drop_if_dead(entries_[index], marker);
  }
  recent_.clear();
}

void SharedPropertyCache::drop_if_dead(Entry& entry, const gc::Marker& marker) const {
  if (entry.shape_id == 0) return;
  const PropertyAccess& access = entry.access;
  for (Value held : {Value(heap_->cell_with_id(entry.shape_id)), entry.key.word(), access.value,
                     Value(access.new_shape), Value(access.watch)}) {
    if (!held.is_empty() && held.is_cell() && !marker.is_marked(held.as_cell())) entry.shape_id = 0;
  }
}

namespace {

using Kind = PropertyAccess::Kind;
using Question = PropertyQuestion;

PropertyAccess analyze(Vm& vm, Question question, Object* object, PropertyKey key) {
  switch (question) {
    case Question::Get:
      return analyze_get(vm, object->shape(vm), key);
    case Question::Set:
      return analyze_set(vm, object->shape(vm), key);
    case Question::Define:
      return analyze_define(vm, object->shape(vm), key);
    default:
      return analyze_inherited(vm, object, key);
  }
}

void remember(Vm& vm, CacheSite site, uint32_t id, const PropertyAccess& access) {
  site.cache->shape_id = id;
  site.cache->access = access;
  vm.write_barrier(site.code);
}

// A polymorphic site is slow to take on a fleeting shape.
bool is_not_worth_caching(const Shape& shape, CacheSite site) {
  return site.cache != nullptr && site.cache->miss_count > kEagerMisses &&
         site.cache->miss_count % kRetryInterval != 0 && Dictionary::is_fleeting(shape);
}

// An answer costs watchpoints on the prototype, and some programs make a prototype for each object. So a polymorphic
// site waits until such sites have met this one several times.
bool has_unproven_prototype(const Shape& shape, CacheSite site) {
  Object* prototype = shape.prototype();
  if (site.cache == nullptr || site.cache->miss_count <= kEagerMisses || prototype == nullptr) return false;
  if ((prototype->flags & Object::kMisses) == Object::kMisses) return false;
  prototype->flags += Object::kOneMiss;
  return true;
}

[[gnu::noinline]] const PropertyAccess* learn(Vm& vm, Question question, Object* object, uint32_t id, PropertyKey key,
                                              CacheSite site) {
  static constexpr PropertyAccess kUncacheable;
  const Shape& shape = *object->shape(vm);
  if (is_not_worth_caching(shape, site) || has_unproven_prototype(shape, site)) return &kUncacheable;
  PropertyAccess access = analyze(vm, question, object, key);
  if (access.kind == Kind::Uncacheable) return &kUncacheable;
  if (site.cache != nullptr && site.cache->miss_count <= kEagerMisses) {
    remember(vm, site, id, access);
    return &site.cache->access;
  }
  vm.service<SharedPropertyCache>(Vm::Service::PropertyCache).add(vm, {object->shape_id, question, key, access});
  const PropertyAccess* added = SharedPropertyCache::find(vm, question, object->shape_id, key);
  return added != nullptr ? added : &kUncacheable;
}

// The answer is good until the next allocation. `id` is what the site files it under.
[[gnu::always_inline]] inline const PropertyAccess& resolve(Vm& vm, Question question, Object* object, uint32_t id,
                                                            PropertyKey key, CacheSite site) {
  if (site.cache != nullptr) {
    if (site.cache->shape_id == id && site.cache->access.holds()) return site.cache->access;
    if (++site.cache->miss_count <= kEagerMisses) return *learn(vm, question, object, id, key, site);
  }
  const PropertyAccess* access = SharedPropertyCache::find(vm, question, object->shape_id, key);
  if (access == nullptr) [[unlikely]]
    return *learn(vm, question, object, id, key, site);
  if (site.cache != nullptr && site.cache->miss_count % kRetryInterval == 0) [[unlikely]]
    remember(vm, site, id, *access);
  return *access;
}

[[gnu::noinline]] Result<Value> call_getter(Vm& vm, Value getter, Value receiver) {
  if (getter.is_undefined()) return getter;
  if (receiver.is<TypedArray>() && is_typed_length_getter(getter))
    return Value::integer(static_cast<int64_t>(receiver.as<TypedArray>()->length));
  return call_function(vm, getter, receiver);
}

[[gnu::noinline]] Result<Value> get_from_primitive(Vm& vm, Value base, PropertyKey key, CacheSite site) {
  if (base.is_string() ? key != Atom::length : base.is_number()) {
    uint32_t id = base.is_number() ? InlineCache::kNumberId : InlineCache::kStringId;
    const PropertyAccess& access = resolve(vm, Question::Inherited, prototype_of_primitive(vm, base), id, key, site);
    if (access.kind == Kind::Constant) return access.value;
    if (access.kind == Kind::Accessor) return call_getter(vm, access.value, base);
  }
  return get_property(vm, base, key);
}

// The global object's properties are in cells, which no access describes.
GlobalCell* global_property(Vm& vm, Object* object, PropertyKey key) {
  if (!object->is<GlobalObject>() || !key.is_name()) [[likely]]
    return nullptr;
  return static_cast<GlobalObject*>(object)->find_property(vm, key);
}

// Gives false if the access is not a plain store.
[[gnu::always_inline]] inline bool store(Vm& vm, Object* object, const PropertyAccess& access, Value value) {
  SlotLocation location = access.location;
  if (access.kind == Kind::AddSlot) {
    Shape* new_shape = access.new_shape;
    if (access.grows) object->grow_overflow(vm);
    object->set_shape(vm, new_shape);
  } else if (access.kind != Kind::OwnSlot) {
    return false;
  }
  object->slot(location).set(vm, object, value);
  return true;
}

}  // namespace

Result<Value> get_cached(Vm& vm, Value base, PropertyKey key, CacheSite site) {
  if (!base.is_object()) [[unlikely]]
    return get_from_primitive(vm, base, key, site);
  Object* object = base.as_object();
  if (GlobalCell* cell = global_property(vm, object, key)) return cell->value.get();
  const PropertyAccess& access = resolve(vm, Question::Get, object, object->shape_id, key, site);
  if (access.kind == Kind::OwnSlot) return object->slot(access.location).get();
  if (access.kind == Kind::Constant) return access.value;
  if (access.kind == Kind::Accessor) return call_getter(vm, access.value, base);
  if (access.kind == Kind::OwnAccessor)
    return call_getter(vm, object->slot(access.location)->as<Accessor>()->getter, base);
  return object->get(vm, key);
}

Result<void> set_cached(Vm& vm, Object* object, PropertyKey key, Value value, OnFailure on_failure, CacheSite site) {
  if (GlobalCell* cell = global_property(vm, object, key); cell != nullptr && (cell->flags & kWritable) != 0) {
    cell->write(vm, value);
    return {};
  }
  const PropertyAccess& access = resolve(vm, Question::Set, object, object->shape_id, key, site);
  if (store(vm, object, access, value)) return {};
  Value setter = Value::undefined();
  if (access.kind == Kind::Accessor) setter = access.value;
  if (access.kind == Kind::OwnAccessor) setter = object->slot(access.location)->as<Accessor>()->setter;
  if (setter.is_undefined()) {
    TRY(object->set(vm, key, value, object, on_failure));
  } else {
    TRY(call_function(vm, setter, object, value));
  }
  return {};
}

Result<void> define_cached(Vm& vm, Object* object, PropertyKey key, Value value, CacheSite site) {
  if (store(vm, object, resolve(vm, Question::Define, object, object->shape_id, key, site), value)) return {};
  return object->create_data_property(vm, key, value);
}

Value peek_cached(Vm& vm, Object* object, PropertyKey key) {
  const PropertyAccess& access = resolve(vm, Question::Get, object, object->shape_id, key, {});
  if (access.kind == Kind::OwnSlot) return object->slot(access.location);
  return access.kind == Kind::Constant ? access.value : Value::empty();
}

}  // namespace retrace
