// The atoms of one Vm that are not constants in the binary. The table is weak: a new atom is tenured, so only a full
// collection can free one, and only then must the table be swept.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/string.h"

namespace retrace {

String* find_constant_atom(StringView text, uint32_t hash);  // Null if there is none.

class AtomTable {
 public:
  String* intern(Vm& vm, StringView text);
  // May make `text` itself the atom. Otherwise it comes to share the atom's characters, so that the next time is quick.
  String* intern(Vm& vm, String* text);
  void sweep(const gc::Marker& marker);  // After a full collection.

 private:
  String* find(StringView text, uint32_t hash) const;
  String* add(Vm& vm, String* text, uint32_t hash);
  void insert(String* atom);
  void rebuild(size_t capacity);

  // Open addressing, at most half full. An entry is an atom's address under 16 bits of its hash, or zero.
  std::vector<uint64_t> entries_;
  size_t count_ = 0;
};

}  // namespace retrace
