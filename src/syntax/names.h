// Interned identifiers. Within one source, equal names are the same object, so the passes keep what they know about a
// name on the name itself, and need no maps.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "syntax/token.h"

namespace retrace::syntax {

struct Variable;

// A number that one pass attaches to a name. It counts only while `owner` is that pass's stamp.
struct NameNote {
  uint32_t owner = 0;
  uint32_t value = 0;
};

// Followed in memory by its text.
struct Name {
  uint32_t hash;
  uint32_t length;
  uint32_t id;
  TokenKind word = TokenKind::Identifier;
  bool is_implicit = false;           // Functions bind it without a declaration.
  bool is_declared_globally = false;  // By this source, which is a script.
  Variable* binding = nullptr;        // The innermost declaration in the scopes that are open.
  NameNote note{};

  std::string_view text() const { return {reinterpret_cast<const char*>(this + 1), length}; }
  bool is_private() const { return text().starts_with('#'); }
  // False for the variables that the compiler makes up, which no `with` object or eval can shadow.
  bool is_spelled_by_user() const { return !is_private() && !text().starts_with('.') && word != TokenKind::This; }
};

class NameTable {
 public:
  NameTable();

  static constexpr uint32_t hash_step(uint32_t hash, char byte) { return hash * 33 + static_cast<uint8_t>(byte); }
  // Spreads a hash over a table whose size is a power of two.
  static constexpr size_t first_probe(uint32_t hash) { return (hash * uint64_t{0x9E3779B97F4A7C15}) >> 32; }

  Name* intern(std::string_view text);
  Name* intern(std::string_view text, uint32_t hash) {
    for (size_t probe = first_probe(hash);; ++probe) {
      Name* name = slots_[probe & mask_];
      if (!name) return add(text, hash);
      if (name->hash == hash && same_text(name->text(), text)) return name;
    }
  }

  Name* by_id(uint32_t id) const { return names_[id]; }
  size_t size() const { return names_.size(); }
  uint32_t new_stamp() { return ++last_stamp_; }

  struct Known {
    Name* this_value;
    Name* new_target;
    Name* callee;
    Name* arguments;
    Name* home;            // The object that a method was defined on.
    Name* fields;          // The function that adds a class's fields to an instance.
    Name* default_export;  // The binding of `export default expression`.
    Name* undefined;
  };
  const Known& known() const { return known_; }

 private:
  // Names are short, and a loop beats a call to memcmp.
  static bool same_text(std::string_view left, std::string_view right) {
    if (left.size() != right.size()) return false;
    for (size_t i = 0; i < left.size(); ++i) {
      if (left[i] != right[i]) return false;
    }
    return true;
  }
  Name* add(std::string_view text, uint32_t hash);
  void place(Name* name);

  Arena arena_;
  std::vector<Name*> slots_;
  size_t mask_;
  std::vector<Name*> names_;
  uint32_t last_stamp_ = 0;
  Known known_{};
};

}  // namespace retrace::syntax
