#include "syntax/names.h"

#include <algorithm>

namespace retrace::syntax {

namespace {

constexpr size_t kInitialSlots = 256;

struct Word {
  std::string_view text;
  TokenKind kind;
};

#define WORD(name, text) {text, TokenKind::name},
constexpr Word kWords[] = {SYNTAX_CONTEXTUAL_WORDS(WORD) SYNTAX_RESTRICTED_WORDS(WORD) SYNTAX_RESERVED_WORDS(WORD)};
#undef WORD

}  // namespace

NameTable::NameTable() : slots_(kInitialSlots), mask_(kInitialSlots - 1) {
  names_.reserve(kInitialSlots / 2);
  for (const Word& word : kWords) intern(word.text)->word = word.kind;
  known_ = {.this_value = intern("this"),
            .new_target = intern(".new.target"),
            .callee = intern(".callee"),
            .arguments = intern("arguments"),
            .home = intern(".home"),
            .fields = intern(".fields"),
            .default_export = intern(".default"),
            .undefined = intern("undefined")};
  for (Name* name : {known_.this_value, known_.new_target, known_.callee, known_.arguments, known_.home}) {
    name->is_implicit = true;
  }
}

Name* NameTable::intern(std::string_view text) {
  uint32_t hash = 0;
  for (char byte : text) hash = hash_step(hash, byte);
  return intern(text, hash);
}

Name* NameTable::add(std::string_view text, uint32_t hash) {
  auto* name = new (arena_.allocate(sizeof(Name) + text.size()))
      Name{.hash = hash, .length = static_cast<uint32_t>(text.size()), .id = static_cast<uint32_t>(names_.size())};
  std::copy(text.begin(), text.end(), reinterpret_cast<char*>(name + 1));
  if (names_.size() * 2 >= slots_.size()) {
    slots_.assign(slots_.size() * 4, nullptr);
    mask_ = slots_.size() - 1;
    for (Name* old : names_) place(old);
  }
  names_.push_back(name);
  place(name);
  return name;
}

void NameTable::place(Name* name) {
  size_t probe = first_probe(name->hash);
  while (slots_[probe & mask_]) ++probe;
  slots_[probe & mask_] = name;
}

}  // namespace retrace::syntax
