// Recursive descent over the pattern grammar, with the extensions of Annex B when neither u nor v is set.
// parser.cpp has the structure of a pattern; parser_classes.cpp has escapes and character classes.
//
// The first error is kept and the cursor jumps to the end, so every loop stops by itself and few callers need to check.
//
// https://tc39.es/ecma262/#sec-patterns
// https://tc39.es/ecma262/#sec-regular-expressions-patterns
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "regexp/regexp.h"
#include "regexp/tree.h"
#include "regexp/unicode.h"

namespace retrace::regexp {

inline constexpr std::string_view kTooDeep = "Regular expression too deeply nested";

class Parser {
 public:
  Parser(std::u16string_view source, Flags flags, StackLimit limit)
      : source_(source), flags_(flags), unicode_(flags.reads_code_points()), limit_(limit) {}

  // Returns the error, if any.
  std::optional<std::string_view> parse();
  Tree& tree() { return tree_; }

 private:
  static constexpr char32_t kEnd = 0x110000;

  // Siblings under construction.
  struct NodeList {
    NodeId first = kNoNode;
    NodeId last = kNoNode;
  };

  // Groups [first_group, alternative_group) are in earlier alternatives of a disjunction that is still open.
  struct OpenDisjunction {
    int32_t first_group;
    int32_t alternative_group;
  };

  // What the whole pattern holds, which decides how \1 and \k read.
  struct Census {
    int32_t group_count = 1;
    bool has_names = false;
  };

  struct NamedReference {
    NodeId node;
    std::u16string name;
  };

  // One character, or else a class that is already closed over case.
  struct ClassAtom {
    char32_t c = 0;
    std::optional<ClassSet> set;
  };

  bool at_end() const { return position_ >= source_.size(); }
  char32_t peek(size_t ahead = 0) const {
    return position_ + ahead < source_.size() ? source_[position_ + ahead] : kEnd;
  }
  bool eat(char32_t c) {
    if (peek() != c) return false;
    ++position_;
    return true;
  }
  bool eat(std::u16string_view text);
  char32_t take(bool join_pair);
  void fail(std::string_view message);
  bool too_deep();
  bool ignores_case() const { return flags_.has(kIgnoreCase); }
  const Census& census();

  NodeId add(const Node& node);
  void append(NodeList& list, NodeId node);
  NodeId add_sequence(NodeList list);
  NodeId add_alternation(NodeList list);
  NodeId add_char(char32_t c);
  NodeId add_set(CharSet set);
  NodeId add_class(ClassSet set);
  NodeId add_assertion(NodeKind kind, CharSet set, bool negated = false);
  NodeId add_backreference(int32_t group);

  NodeId parse_disjunction();
  NodeId parse_term();
  NodeId parse_atom();
  NodeId parse_quantifier(NodeId atom, int32_t first_group);
  bool parse_braces(int32_t& min, int32_t& max);
  int32_t parse_decimal();
  NodeId parse_group();
  NodeId parse_group_body();
  NodeId parse_look(bool behind, bool negated);
  NodeId parse_modified_group();
  uint8_t parse_modifiers(uint8_t seen);
  std::u16string parse_group_name();
  void declare_name(std::u16string name, int32_t group);
  NodeId parse_atom_escape();

  ClassAtom parse_escape(bool in_class);
  char32_t parse_character_escape(bool in_class);
  std::optional<char32_t> parse_hex(int digits);
  std::optional<char32_t> parse_unicode_escape(bool unicode);
  ClassSet parse_property(bool negated);
  void close_if_ignoring_case(CharSet& set) const;
  void normalize_strings(ClassSet& set) const;
  ClassSet parse_class();
  CharSet parse_class_ranges();
  ClassAtom parse_class_atom();
  ClassSet parse_set_expression();
  ClassSet parse_set_operand(bool* is_range);
  ClassAtom parse_set_atom();
  ClassSet parse_class_strings();

  std::u16string_view source_;
  size_t position_ = 0;
  Flags flags_;  // As modified at the cursor.
  bool unicode_;
  StackLimit limit_;
  std::optional<std::string_view> error_;
  std::optional<Census> census_;
  Tree tree_;
  std::vector<OpenDisjunction> open_;
  std::map<std::u16string, int32_t> name_indices_;
  std::vector<NamedReference> named_references_;
};

constexpr bool is_digit(char32_t c) { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_letter(char32_t c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

}  // namespace retrace::regexp
