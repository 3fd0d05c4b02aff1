#include "jit/link/access_table.h"

#include "base/pages.h"
#include "runtime/named_properties.h"

namespace retrace::jit {

namespace {

using Kind = PropertyAccess::Kind;

constexpr size_t kTableSize = AccessEntry::kCount * sizeof(AccessEntry);

uint64_t offset_of(SlotLocation location) {
  return location.offset + (location.is_inline ? 0 : AccessEntry::kOverflowBias);
}

}  // namespace

AccessTable::~AccessTable() {
  if (entries_ != nullptr) release_pages(reinterpret_cast<uint8_t*>(entries_), kTableSize);
}

const AccessEntry* AccessTable::entries() {
  if (entries_ == nullptr) entries_ = reinterpret_cast<AccessEntry*>(reserve_pages(kTableSize));
  CHECK(entries_ != nullptr);
  return entries_;
}

uint64_t AccessTable::tag_for(String* name, PropertyQuestion question) {
  auto [entry, is_new] = numbers_.try_emplace({name, question}, subjects_.size());
  if (is_new) subjects_.push_back(entry->first);
  return uint64_t{entry->second} << 32 | (entry->second * 0x9e37'79b9U) >> 12;
}

Value AccessTable::load(Cell* base, uint64_t tag) {
  if (!base->is<Object>()) return Value::empty();
  auto* object = static_cast<Object*>(base);
  Shape* shape = object->shape(vm_);
  PropertyKey key = PropertyKey::from_word(subjects_[tag >> 32].first);
  if (Dictionary::is_fleeting(*shape) && shape->object_class().exotic == nullptr) {
    if (Property own = find_named(vm_, object, key)) return own.is_accessor() ? Value::empty() : own.value;
  }
  PropertyAccess access = vm_.without_collecting([&] { return analyze_get(vm_, shape, key); });
  if (access.kind == Kind::OwnSlot) {
    add(*object, tag, offset_of(access.location), nullptr);
    return object->slot(access.location);
  }
  Value constant = access.kind == Kind::Constant ? access.value : Value::empty();
  if (access.kind != Kind::Uncacheable || !shape->is_dictionary()) add(*object, tag, ~constant.bits(), access.watch);
  return constant;
}

uint64_t AccessTable::prepare_store(Cell* base, uint64_t tag) {
  if (!base->is<Object>()) return 0;
  auto* object = static_cast<Object*>(base);
  auto [name, question] = subjects_[tag >> 32];
  return vm_.without_collecting([&]() -> uint64_t {
    auto* analyze = question == PropertyQuestion::Set ? analyze_set : analyze_define;
    PropertyAccess access = analyze(vm_, object->shape(vm_), PropertyKey::from_word(name));
    if (access.kind != Kind::OwnSlot && access.kind != Kind::AddSlot) return 0;
    uint64_t shape_id = access.kind == Kind::AddSlot ? access.new_shape->id() : object->shape_id;
    uint64_t payload = shape_id << 32 | offset_of(access.location);
    access.grows ? object->grow_overflow(vm_) : add(*object, tag, payload, access.watch);
    return payload;
  });
}

void AccessTable::add(const Object& object, uint64_t tag, uint64_t payload, Watchpoint* watch) {
  for (; watch != nullptr; watch = watch->next) {
    watch->flags |= Watchpoint::kHasCompiledCode;
    watchpoints_.insert(watch);
  }
  uint64_t key = tag ^ object.shape_id;
  auto index = static_cast<uint32_t>(key % AccessEntry::kCount);
  if (entries_[index].key == 0) filled_.push_back(index);
  entries_[index] = {key, payload};
}

void AccessTable::on_fired(const Watchpoint& watchpoint) {
  if (watchpoints_.contains(&watchpoint)) clear();
}

void AccessTable::clear() {
  for (uint32_t index : std::exchange(filled_, {})) entries_[index] = {};
  watchpoints_ = decltype(watchpoints_)();
}

}  // namespace retrace::jit
