#include "runtime/ordered_table.h"

#include <algorithm>
#include <bit>

#include "runtime/bigint.h"
#include "runtime/vm.h"

namespace retrace {

// The entries follow. A hole's key is Empty. `flags` is the logarithm of the capacity.
struct OrderedEntries : Record {
  size_t capacity() const { return size_t{1} << flags; }
  Field<Value>* words() { return reinterpret_cast<Field<Value>*>(this + 1); }

  Bytes* index;                      // Null in a small table.
  Field<OrderedEntries*> successor;  // What replaced these, for cursors to follow. Null if they were cleared instead.
  size_t first;                      // Everything before it is a hole, so a queue's front is found at once.
  size_t end;
  size_t count;
};

namespace {

constexpr uint32_t kMinCapacityBits = 2, kMaxUnindexedBits = 3, kMaxCapacityBits = 27;

// Twice as many slots as there is room for entries. The top bits of a hash choose the first slot. A slot holds the rest
// of the hash above the entry's number plus one, so a probe rarely looks at the wrong entry.
class Index {
 public:
  static constexpr uint32_t kFree = 0, kDeleted = UINT32_MAX;

  explicit Index(const OrderedEntries& entries) : slots_(entries.index->data<uint32_t>()), bits_(entries.flags + 1) {}

  // The slot of the entry that `matches`, or null.
  template <typename Matcher>
  uint32_t* find(uint32_t hash, Matcher matches) const {
    for (uint32_t at = hash >> (32 - bits_); slots_[at] != kFree; at = (at + 1) & mask()) {
      // Below the mask only if the hashes agree and the slot is not deleted.
      uint32_t number = slots_[at] ^ (hash << bits_);
      if (number < mask() && matches(number - 1)) return slots_ + at;
    }
    return nullptr;
  }

  void add(uint32_t hash, size_t position) const {
    uint32_t at = hash >> (32 - bits_);
    while (slots_[at] != kFree && slots_[at] != kDeleted) at = (at + 1) & mask();
    slots_[at] = hash << bits_ | static_cast<uint32_t>(position + 1);
  }

 private:
  uint32_t mask() const { return (1U << bits_) - 1; }

  uint32_t* slots_;
  uint32_t bits_;
};

bool has_contents(Value key) { return key.is_string() || key.is_bigint(); }

[[gnu::always_inline]] inline uint32_t hash_of(Vm& vm, Value key) {
  uint64_t word = key.is_string() ? key.as_string()->hash(vm) : key.is_bigint() ? key.as<BigInt>()->hash() : key.bits();
  word *= 0x9e37'79b9'7f4a'7c15;
  return static_cast<uint32_t>(((word ^ (word >> 32)) * 0xd6e8'feb8'6659'fd93) >> 32);
}

bool same_contents(Vm& vm, Value key, Value stored) {
  if (stored.is_empty() || !stored.is_kind(key.as_cell()->kind)) return false;
  if (key.is_bigint()) return BigInt::compare(key.as<BigInt>(), stored.as<BigInt>()) == Ordering::Equal;
  String* left = key.as_string();
  String* right = stored.as_string();
  return left->length() == right->length() && String::equals(vm, left, right);
}

struct Location {
  Field<Value>* entry = nullptr;
  uint32_t* slot = nullptr;
};

template <uint32_t kWidth>
[[gnu::always_inline]] inline Location locate(Vm& vm, OrderedEntries* entries, Value key) {
  Location found;
  if (entries == nullptr) return found;
  bool by_contents = has_contents(key);
  auto matches = [&] [[gnu::always_inline]] (size_t position) {
    Field<Value>* entry = entries->words() + position * kWidth;
    if (entry->get() != key && !(by_contents && same_contents(vm, key, *entry))) return false;
    found.entry = entry;
    return true;
  };
  if (entries->index != nullptr) {
    found.slot = Index(*entries).find(hash_of(vm, key), matches);
  } else {
    for (size_t position = entries->first; position < entries->end && !matches(position);) ++position;
  }
  return found;
}

// Room for half as many again, so that rebuilding costs each change a constant.
uint32_t capacity_bits_for(size_t count) {
  return std::max(kMinCapacityBits, static_cast<uint32_t>(std::bit_width(count + count / 2)));
}

// The entries of `source`, if any, without their holes.
template <uint32_t kWidth>
OrderedEntries* compacted(Vm& vm, OrderedEntries* source, uint32_t capacity_bits) {
  size_t capacity = size_t{1} << capacity_bits;
  Bytes* index = capacity_bits > kMaxUnindexedBits ? Bytes::create(vm, 2 * capacity * sizeof(uint32_t)) : nullptr;
  auto* entries = make_cell<OrderedEntries>(vm, capacity * kWidth * sizeof(Value));
  entries->flags = static_cast<uint16_t>(capacity_bits);
  entries->index = index;
  if (source == nullptr) return entries;

  Field<Value>* out = entries->words();
  for (size_t position = source->first; position < source->end; ++position) {
    const Field<Value>* entry = source->words() + position * kWidth;
    if (!entry->get().is_empty()) out = std::copy_n(entry, kWidth, out);
  }
  entries->end = entries->count = source->count;
  // After the copying, which has no barriers: hashing a rope allocates.
  for (size_t position = 0; index != nullptr && position < entries->end; ++position)
    Index(*entries).add(hash_of(vm, entries->words()[position * kWidth]), position);
  return entries;
}

}  // namespace

template <uint32_t kWidth>
size_t OrderedTable<kWidth>::size() const {
  return entries_.get() == nullptr ? 0 : entries_->count;
}

template <uint32_t kWidth>
const Value* OrderedTable<kWidth>::find(Vm& vm, Value key) {
  return reinterpret_cast<const Value*>(locate<kWidth>(vm, entries_, normalize(key)).entry);
}

template <uint32_t kWidth>
Result<void> OrderedTable<kWidth>::put(Vm& vm, Value key, Value value) {
  key = normalize(key);
  Field<Value>* entry = locate<kWidth>(vm, entries_, key).entry;
  if (entry == nullptr) {
    if (entries_.get() == nullptr || entries_->end == entries_->capacity()) [[unlikely]] {
      uint32_t bits = capacity_bits_for(size());
      if (bits > kMaxCapacityBits || !vm.can_allocate(kWidth * sizeof(Value) << bits))
        return vm.range_error("{} maximum size exceeded", kHasValues ? "Map" : "Set");
      rebuild(vm, bits);
    }
    OrderedEntries* entries = entries_;
    if (entries->index != nullptr) Index(*entries).add(hash_of(vm, key), entries->end);
    entry = entries->words() + entries->end++ * kWidth;
    ++entries->count;
    entry->set(vm, entries, key);
  }
  if constexpr (kHasValues) entry[1].set(vm, entries_, value);
  return {};
}

template <uint32_t kWidth>
bool OrderedTable<kWidth>::remove(Vm& vm, Value key) {
  OrderedEntries* entries = entries_;
  auto [entry, slot] = locate<kWidth>(vm, entries, normalize(key));
  if (entry == nullptr) return false;
  if (slot != nullptr) *slot = Index::kDeleted;
  std::fill_n(entry, kWidth, Field<Value>());
  --entries->count;
  while (entries->first < entries->end && entries->words()[entries->first * kWidth]->is_empty()) ++entries->first;
  if (entries->count < entries->capacity() / 16) rebuild(vm, capacity_bits_for(entries->count));
  return true;
}

template <uint32_t kWidth>
void OrderedTable<kWidth>::clear() {
  entries_.initialize(nullptr);
}

template <uint32_t kWidth>
void OrderedTable<kWidth>::copy_from(Vm& vm, const OrderedTable& source) {
  if (source.size() > 0) entries_.set(vm, this, compacted<kWidth>(vm, source.entries_, source.entries_->flags));
}

template <uint32_t kWidth>
void OrderedTable<kWidth>::rebuild(Vm& vm, uint32_t capacity_bits) {
  OrderedEntries* old = entries_;
  entries_.set(vm, this, compacted<kWidth>(vm, old, capacity_bits));
  if (old != nullptr) old->successor.set(vm, old, entries_);
}

template <uint32_t kWidth>
const Value* OrderedTable<kWidth>::next(Cursor& cursor) const {
  while (cursor.entries != entries_.get()) {
    OrderedEntries* old = cursor.entries;
    if (old == nullptr || old->successor.get() == nullptr) {
      cursor = {entries_, 0};
      break;
    }
    size_t passed = 0;
    for (size_t position = old->first; position < cursor.position; ++position)
      passed += old->words()[position * kWidth]->is_empty() ? 0 : 1;
    cursor = {old->successor, passed};
  }
  OrderedEntries* entries = cursor.entries;
  if (entries == nullptr) return nullptr;
  for (size_t position = std::max(cursor.position, entries->first); position < entries->end; ++position) {
    const auto* entry = reinterpret_cast<const Value*>(entries->words() + position * kWidth);
    if (entry->is_empty()) continue;
    cursor.position = position + 1;
    return entry;
  }
  return nullptr;
}

template class OrderedTable<1>;
template class OrderedTable<2>;

}  // namespace retrace
