// The constant strings and symbols, and the table that finds them. The compiler builds it all.
#include "runtime/atoms.h"

#include <array>

#include "runtime/atom_table.h"
#include "runtime/characters.h"

namespace retrace {

namespace {

constexpr String constant_atom(std::string_view text) {
  std::span<const char> characters(text);
  String atom{};
  atom.kind = CellKind::String;
  atom.gc_state = gc::kStatic;
  atom.flags = String::kAtom | (parse_array_index(characters) ? String::kArrayIndex : 0);
  atom.length_ = static_cast<uint32_t>(text.size());
  atom.hash_ = hash_characters(characters);
  atom.characters_ = text.data();
  return atom;
}

constexpr Symbol constant_symbol(const String& description) {
  Symbol symbol{};
  symbol.kind = CellKind::Symbol;
  symbol.gc_state = gc::kStatic;
  symbol.description = &description;
  return symbol;
}

constexpr String kEmpty = constant_atom("");

#define SYMBOL(name) constant_atom("Symbol." #name),
constexpr String kSymbolDescriptions[]{WELL_KNOWN_SYMBOLS(SYMBOL)};
#undef SYMBOL

constexpr auto kEveryCharacter = [] {
  std::array<char, 256> characters{};
  for (size_t unit = 0; unit < characters.size(); ++unit) characters[unit] = static_cast<char>(unit);
  return characters;
}();

}  // namespace

constexpr SingleCharacterStrings kSingleCharacterStrings = [] {
  SingleCharacterStrings table{};
  for (size_t unit = 0; unit < kEveryCharacter.size(); ++unit) {
    table.strings[unit] = constant_atom({&kEveryCharacter[unit], 1});
  }
  return table;
}();

#define ATOM(name) constant_atom(#name),
#define SYMBOL(name) constant_symbol(kSymbolDescriptions[static_cast<size_t>(WellKnown::name)]),
constexpr StaticNames kStaticNames{{ATOM_NAMES(ATOM) ATOM_KEYWORDS(ATOM)}, {WELL_KNOWN_SYMBOLS(SYMBOL)}};
#undef SYMBOL
#undef ATOM

namespace {

// Open addressing, over the constants of more than one character.
constexpr auto kByHash = [] {
  constexpr size_t kSize = 256;
  static_assert(std::size(kStaticNames.atoms) + std::size(kSymbolDescriptions) < kSize / 2);
  std::array<const String*, kSize> table{};
  auto insert = [&table](const String& atom) {
    size_t index = atom.hash_ % kSize;
    while (table[index] != nullptr) index = (index + 1) % kSize;
    table[index] = &atom;
  };
  for (const String& atom : kStaticNames.atoms) insert(atom);
  for (const String& atom : kSymbolDescriptions) insert(atom);
  return table;
}();

}  // namespace

String* find_constant_atom(StringView text, uint32_t hash) {
  if (text.empty()) return String::empty_string();
  if (text.length() == 1 && text[0] <= 0xff) return single_character_string(static_cast<Latin1>(text[0]));
  for (size_t index = hash; const String* atom = kByHash[index % kByHash.size()]; ++index) {
    if (atom->hash_ == hash && atom->flat_view() == text) return const_cast<String*>(atom);
  }
  return nullptr;
}

String* String::empty_string() { return const_cast<String*>(&kEmpty); }

}  // namespace retrace
