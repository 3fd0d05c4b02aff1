// Property access by name or symbol, through two levels of cache. An instruction's InlineCache remembers the last shape
// that it saw. Behind all of them, and for keys that are computed, one table per Vm maps (shape, key) to the same kind
// of answer. The table holds its contents weakly.
#pragma once

#include <vector>

#include "runtime/code.h"
#include "runtime/vm.h"

namespace retrace {

enum class PropertyQuestion : uint8_t { Get, Set, Define, Inherited };

class SharedPropertyCache : public Managed {
 public:
  struct Entry {
    uint32_t shape_id = 0;
    PropertyQuestion question{};
    PropertyKey key;
    PropertyAccess access;
  };

  // Null if there is no such answer, or it no longer holds.
  [[gnu::always_inline]] static const PropertyAccess* find(const Vm& vm, PropertyQuestion question, uint32_t shape_id,
                                                           PropertyKey key) {
    const auto* cache = vm.existing_service<SharedPropertyCache>(Vm::Service::PropertyCache);
    if (cache == nullptr) [[unlikely]]
      return nullptr;
    const Entry& entry = cache->entries_[cache->index_of(question, shape_id, key)];
    bool is_hit = entry.shape_id == shape_id && entry.key == key && entry.question == question;
    return is_hit && entry.access.holds() ? &entry.access : nullptr;
  }

  void add(Vm& vm, const Entry& entry);
  void sweep_weak(const gc::Marker& marker);

 private:
  static constexpr size_t kFirstSize = 128, kMaxSize = 16384;

  size_t index_of(PropertyQuestion question, uint32_t shape_id, PropertyKey key) const {
    uint64_t mixed = key.word().bits() + (uint64_t{shape_id} << 24) + static_cast<uint64_t>(question);
    return ((mixed * 0x9e37'79b9'7f4a'7c15) >> 48) & mask_;
  }
  void drop_if_dead(Entry& entry, const gc::Marker& marker) const;

  std::vector<Entry> entries_{kFirstSize};
  size_t mask_ = kFirstSize - 1;
  std::vector<uint32_t> recent_;  // The entries written since the last collection.
  size_t evictions_ = 0;
  const gc::Heap* heap_ = nullptr;
  uint8_t colour_ = 0;
};

// A site follows its first few changes of shape. After that it is polymorphic, and changes its mind only now and then.
inline constexpr uint32_t kEagerMisses = 4, kRetryInterval = 64;

// The shared answer for a site whose own cache has missed, unless that is due to learn. The cell need not be an object.
[[gnu::always_inline]] inline const PropertyAccess* find_for_polymorphic(const Vm& vm, InlineCache& site,
                                                                         PropertyQuestion question, const Cell* base,
                                                                         PropertyKey key) {
  uint32_t misses = site.miss_count + 1;
  if (misses <= kEagerMisses || misses % kRetryInterval == 0 || base->shape_id == 0) return nullptr;
  const PropertyAccess* access = SharedPropertyCache::find(vm, question, base->shape_id, key);
  if (access != nullptr) site.miss_count = misses;
  return access;
}

inline bool is_typed_length_getter(Value getter) {
  return getter.is_kind(CellKind::NativeFunction) && getter.as<NativeFunction>()->id == NativeId::TypedArrayLength;
}

// An instruction's own cache, or none.
struct CacheSite {
  Code* code = nullptr;
  InlineCache* cache = nullptr;
};

// The base is not nullish, and the key is not an index.
Result<Value> get_cached(Vm& vm, Value base, PropertyKey key, CacheSite site = {});
Result<void> set_cached(Vm& vm, Object* object, PropertyKey key, Value value, OnFailure on_failure,
                        CacheSite site = {});
Result<void> define_cached(Vm& vm, Object* object, PropertyKey key, Value value, CacheSite site = {});

// What get_cached would give, if that can be told without running anything. Else Empty.
Value peek_cached(Vm& vm, Object* object, PropertyKey key);

}  // namespace retrace
