#include "runtime/atom_table.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/characters.h"
#include "runtime/string_cell.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

constexpr size_t kMinCapacity = 512, kLargeCapacity = size_t{1} << 17;
constexpr int kAddressBits = 48;

uint64_t tag_of(uint32_t hash) { return (hash >> 16 ^ hash) & 0xffff; }
String* atom_of(uint64_t entry) { return reinterpret_cast<String*>(entry & ((uint64_t{1} << kAddressBits) - 1)); }

// A slice would keep its whole parent alive, and a wide atom would widen every string that it is joined to.
bool is_fit_for_atom(String* text) {
  const Slice* growable = as_growable(text);
  bool owns_characters =
      growable != nullptr ? growable->reaches_front() && growable->reaches_back() : text->characters_ == text + 1;
  return owns_characters && !(text->is_wide() && text->flat_view().fits_latin1());
}

}  // namespace

String* AtomTable::find(StringView text, uint32_t hash) const {
  if (count_ > 0 && text.length() > 0) {
    size_t mask = entries_.size() - 1;
    for (size_t index = hash; uint64_t entry = entries_[index & mask]; ++index) {
      if (entry >> kAddressBits == tag_of(hash) && atom_of(entry)->flat_view() == text) return atom_of(entry);
    }
  }
  return find_constant_atom(text, hash);
}

String* AtomTable::intern(Vm& vm, StringView text) {
  uint32_t hash = hash_characters(text);
  String* atom = find(text, hash);
  return atom != nullptr ? atom : add(vm, String::create(vm, text), hash);
}

String* AtomTable::intern(Vm& vm, String* text) {
  if (text->is_atom()) return text;
  uint32_t hash = text->hash(vm);
  String* atom = find(text->flat_view(), hash);
  if (atom == nullptr) {
    if (is_fit_for_atom(text)) return add(vm, text, hash);
    atom = add(vm, String::create(vm, text->flat_view()), hash);
  }
  if (atom->is_wide() == text->is_wide()) {
    // No barrier: an atom is old, constant or tenured.
    text->characters_ = atom->characters_;
    text->flags &= ~String::kGrowable;
  }
  return atom;
}

String* AtomTable::add(Vm& vm, String* text, uint32_t hash) {
  bool is_index = text->flat_view().visit([](auto characters) { return parse_array_index(characters).has_value(); });
  text->flags = (text->flags & String::kWide) | String::kAtom | (is_index ? String::kArrayIndex : 0);
  text->hash_ = hash;
  vm.tenure(text);
  if (++count_ * 2 > entries_.size())
    rebuild(std::max(kMinCapacity, entries_.size() * (entries_.size() < kLargeCapacity ? 4 : 2)));
  insert(text);
  return text;
}

void AtomTable::insert(String* atom) {
  size_t mask = entries_.size() - 1;
  size_t index = atom->hash_;
  while (entries_[index & mask] != 0) ++index;
  entries_[index & mask] = tag_of(atom->hash_) << kAddressBits | reinterpret_cast<uintptr_t>(atom);
}

void AtomTable::rebuild(size_t capacity) {
  for (uint64_t entry : std::exchange(entries_, std::vector<uint64_t>(capacity))) {
    if (entry != 0) insert(atom_of(entry));
  }
}

void AtomTable::sweep(const gc::Marker& marker) {
  size_t old_count = count_;
  for (uint64_t& entry : entries_) {
    if (entry != 0 && !marker.is_marked(atom_of(entry))) entry = 0, --count_;
  }
  if (count_ != old_count) rebuild(std::max(kMinCapacity, std::bit_ceil(count_ * 3)));
}

String* Vm::intern(StringView text) { return atoms().intern(*this, text); }

}  // namespace retrace
