#include "regexp/parser.h"

#include <algorithm>

namespace retrace::regexp {

namespace {

constexpr int32_t kMaxGroups = 1 << 16;

int32_t saturate(int64_t value) { return static_cast<int32_t>(std::min<int64_t>(value, kUnbounded)); }

// Compares two runs of decimal digits, which may be too long for any integer.
bool is_greater(std::u16string_view left, std::u16string_view right) {
  left.remove_prefix(std::min(left.find_first_not_of('0'), left.size()));
  right.remove_prefix(std::min(right.find_first_not_of('0'), right.size()));
  return left.size() != right.size() ? left.size() > right.size() : left > right;
}

}  // namespace

std::optional<std::string_view> Parser::parse() {
  tree_.nodes.reserve(std::min<size_t>(source_.size() + 2, 256));
  tree_.root = parse_disjunction();
  if (!at_end()) fail("Unmatched ')'");
  for (const NamedReference& reference : named_references_) {
    auto found = name_indices_.find(reference.name);
    if (found == name_indices_.end()) {
      fail("Invalid named capture referenced");
      break;
    }
    tree_.nodes[reference.node].value = found->second;
  }
  return error_;
}

bool Parser::eat(std::u16string_view text) {
  if (!source_.substr(position_).starts_with(text)) return false;
  position_ += text.size();
  return true;
}

char32_t Parser::take(bool join_pair) {
  if (at_end()) return kEnd;
  char32_t c = source_[position_++];
  if (join_pair && is_lead_surrogate(c) && is_trail_surrogate(peek())) return join_surrogates(c, source_[position_++]);
  return c;
}

void Parser::fail(std::string_view message) {
  if (!error_) error_ = message;
  position_ = source_.size();
}

bool Parser::too_deep() {
  if (limit_.exceeded()) fail(kTooDeep);
  return error_.has_value();
}

const Parser::Census& Parser::census() {
  if (census_) return *census_;
  Census census;
  // A nested class ends this one early, which is harmless: under the flag v a parenthesis in a class is escaped.
  bool in_class = false;
  for (size_t i = 0; i < source_.size(); ++i) {
    char16_t c = source_[i];
    if (c == '\\') {
      ++i;
    } else if (c == '[' || c == ']') {
      in_class = c == '[';
    } else if (c == '(' && !in_class) {
      std::u16string_view rest = source_.substr(i + 1);
      bool named = rest.starts_with(u"?<") && !rest.starts_with(u"?<=") && !rest.starts_with(u"?<!");
      if (named || !rest.starts_with('?')) ++census.group_count;
      census.has_names |= named;
    }
  }
  return census_.emplace(census);
}

NodeId Parser::add(const Node& node) {
  tree_.nodes.push_back(node);
  return static_cast<NodeId>(tree_.nodes.size() - 1);
}

void Parser::append(NodeList& list, NodeId node) {
  (list.last == kNoNode ? list.first : tree_.nodes[list.last].next) = node;
  list.last = node;
}

NodeId Parser::add_sequence(NodeList list) {
  if (list.first != kNoNode && list.first == list.last) return list.first;
  Node sequence{.kind = NodeKind::Sequence, .child = list.first};
  for (NodeId id = list.first; id != kNoNode; id = tree_.nodes[id].next) {
    sequence.min_length = saturate(int64_t{sequence.min_length} + tree_.nodes[id].min_length);
    sequence.max_length = saturate(int64_t{sequence.max_length} + tree_.nodes[id].max_length);
  }
  return add(sequence);
}

NodeId Parser::add_alternation(NodeList list) {
  if (list.first == list.last) return list.first;
  Node alternation{.kind = NodeKind::Alternation, .min_length = kUnbounded, .child = list.first};
  bool all_characters = true;
  for (NodeId id = list.first; id != kNoNode; id = tree_.nodes[id].next) {
    const Node& node = tree_.nodes[id];
    alternation.min_length = std::min(alternation.min_length, node.min_length);
    alternation.max_length = std::max(alternation.max_length, node.max_length);
    all_characters &= node.kind == NodeKind::Char || node.kind == NodeKind::Set;
  }
  if (!all_characters) return add(alternation);

  // (?:.|\n) is a set, and so repeats without a backtrack entry per character.
  CharSet set;
  for (NodeId id = list.first; id != kNoNode; id = tree_.nodes[id].next) set.add(tree_.characters_of(tree_.nodes[id]));
  return add_set(std::move(set));
}

NodeId Parser::add_char(char32_t c) {
  int32_t length = c > kMaxUnit ? 2 : 1;
  Node node{.kind = NodeKind::Char, .value = static_cast<int32_t>(c), .min_length = length, .max_length = length};
  bool has_wide_variant = unicode_ && ((c | 0x20) == 'k' || (c | 0x20) == 's');
  bool is_lone_surrogate = unicode_ && (is_lead_surrogate(c) || is_trail_surrogate(c));
  if (is_lone_surrogate || (ignores_case() && (c >= 0x80 || has_wide_variant))) {
    CharSet set{{c, c}};
    close_if_ignoring_case(set);
    return add_set(std::move(set));
  }
  if (ignores_case() && is_ascii_letter(c)) {
    node.ignored_bits = 0x20;
    node.value |= 0x20;
  }
  return add(node);
}

NodeId Parser::add_set(CharSet set) {
  int32_t max_length = unicode_ && set.overlaps_wide(kMaxUnit + 1, kMaxCodePoint) ? 2 : 1;
  return add(
      {.kind = NodeKind::Set, .value = tree_.add_set(std::move(set)), .min_length = 1, .max_length = max_length});
}

// The longest strings are tried first, then single characters, then the empty string.
NodeId Parser::add_class(ClassSet set) {
  if (set.strings.empty()) return add_set(std::move(set.chars));
  std::ranges::sort(set.strings, std::greater{}, [](const std::u32string& string) { return string.size(); });
  NodeList alternatives;
  for (const std::u32string& string : set.strings) {
    NodeList characters;
    for (char32_t c : string) append(characters, add_char(c));
    if (!string.empty()) append(alternatives, add_sequence(characters));
  }
  append(alternatives, add_set(std::move(set.chars)));
  if (set.strings.back().empty()) append(alternatives, add_sequence({}));
  return add_alternation(alternatives);
}

NodeId Parser::add_assertion(NodeKind kind, CharSet set, bool negated) {
  return add({.kind = kind, .negated = negated, .value = tree_.add_set(std::move(set))});
}

NodeId Parser::add_backreference(int32_t group) {
  tree_.has_backreferences = true;
  return add(
      {.kind = NodeKind::Backreference, .ignore_case = ignores_case(), .value = group, .max_length = kUnbounded});
}

NodeId Parser::parse_disjunction() {
  if (too_deep()) return add_sequence({});
  open_.push_back({tree_.group_count, tree_.group_count});
  NodeList alternatives;
  do {
    open_.back().alternative_group = tree_.group_count;
    NodeList terms;
    while (!at_end() && peek() != '|' && peek() != ')') append(terms, parse_term());
    append(alternatives, add_sequence(terms));
  } while (eat('|'));
  open_.pop_back();
  return add_alternation(alternatives);
}

// Assertions return early. A quantifier after one then starts a term, where it is an error.
NodeId Parser::parse_term() {
  int32_t first_group = tree_.group_count;
  bool multiline = flags_.has(kMultiline);
  if (eat('^')) {
    return multiline ? add_assertion(NodeKind::LineStart, line_terminator_set()) : add({.kind = NodeKind::InputStart});
  }
  if (eat('$')) {
    return multiline ? add_assertion(NodeKind::LineEnd, line_terminator_set()) : add({.kind = NodeKind::InputEnd});
  }
  if (peek() == '\\' && (peek(1) == 'b' || peek(1) == 'B')) {
    bool negated = peek(1) == 'B';
    position_ += 2;
    return add_assertion(NodeKind::WordBoundary, word_set(unicode_ && ignores_case()), negated);
  }
  if (peek() == '(' && peek(1) == '?') {
    bool behind = peek(2) == '<';
    char32_t sign = peek(behind ? 3 : 2);
    if (sign == '=' || sign == '!') {
      position_ += behind ? 4 : 3;
      NodeId look = parse_look(behind, sign == '!');
      return behind || unicode_ ? look : parse_quantifier(look, first_group);
    }
  }
  return parse_quantifier(parse_atom(), first_group);
}

NodeId Parser::parse_atom() {
  int32_t min = 0;
  int32_t max = 0;
  if (parse_braces(min, max)) {
    fail("Nothing to repeat");
    return add_sequence({});
  }
  char32_t c = take(unicode_);
  switch (c) {
    case '(':
      return parse_group();
    case '[':
      return add_class(parse_class());
    case '\\':
      return parse_atom_escape();
    case '.': {
      CharSet set = flags_.has(kDotAll) ? CharSet() : line_terminator_set();
      set.invert();
      return add_set(std::move(set));
    }
    case '*':
    case '+':
    case '?':
      fail("Nothing to repeat");
      break;
    case '{':
    case '}':
    case ']':
      if (unicode_) fail("Lone quantifier brackets");
      break;
  }
  return add_char(c);
}

NodeId Parser::parse_quantifier(NodeId atom, int32_t first_group) {
  int32_t min = 0;
  int32_t max = kUnbounded;
  if (eat('+')) {
    min = 1;
  } else if (eat('?')) {
    max = 1;
  } else if (!eat('*') && !parse_braces(min, max)) {
    if (unicode_ && peek() == '{') fail("Incomplete quantifier");
    return atom;
  }
  const Node& body = tree_.nodes[atom];
  return add({.kind = NodeKind::Quantifier,
              .lazy = eat('?'),
              .min = min,
              .max = max,
              .first_group = first_group,
              .end_group = tree_.group_count,
              .min_length = saturate(int64_t{min} * body.min_length),
              .max_length = saturate(int64_t{max} * body.max_length),
              .child = atom});
}

// {n}, {n,} or {n,m}. Consumes nothing unless it is one of those.
bool Parser::parse_braces(int32_t& min, int32_t& max) {
  if (peek() != '{' || !is_digit(peek(1))) return false;
  size_t start = position_++;
  max = min = parse_decimal();
  std::u16string_view min_digits = source_.substr(start + 1, position_ - start - 1);
  bool in_order = true;
  if (eat(',')) {
    max = kUnbounded;
    if (size_t digits = position_; is_digit(peek())) {
      max = parse_decimal();
      in_order = !is_greater(min_digits, source_.substr(digits, position_ - digits));
    }
  }
  if (!eat('}')) {
    position_ = start;
    return false;
  }
  if (!in_order) fail("numbers out of order in {} quantifier");
  return true;
}

int32_t Parser::parse_decimal() {
  int32_t value = 0;
  while (is_digit(peek())) value = saturate(int64_t{value} * 10 + (take(false) - '0'));
  return value;
}

NodeId Parser::parse_group() {
  if (eat(u"?<")) {
    declare_name(parse_group_name(), tree_.group_count);
  } else if (eat('?')) {
    return parse_modified_group();
  }
  int32_t group = tree_.group_count++;
  if (group >= kMaxGroups) fail("Too many captures");
  NodeId body = parse_group_body();
  return add({.kind = NodeKind::Group,
              .first_group = group,
              .min_length = tree_.nodes[body].min_length,
              .max_length = tree_.nodes[body].max_length,
              .child = body});
}

NodeId Parser::parse_group_body() {
  NodeId body = parse_disjunction();
  if (!eat(')')) fail("Unterminated group");
  return body;
}

NodeId Parser::parse_look(bool behind, bool negated) {
  Node look{.kind = NodeKind::Look, .negated = negated, .behind = behind, .first_group = tree_.group_count};
  look.child = parse_group_body();
  look.end_group = tree_.group_count;
  return add(look);
}

// (?ims-ims:...), of which (?:...) is the plainest case.
NodeId Parser::parse_modified_group() {
  uint8_t added = parse_modifiers(0);
  uint8_t removed = 0;
  if (eat('-')) {
    removed = parse_modifiers(added);
    if ((added | removed) == 0) fail("Invalid flag group");
  }
  if (!eat(':')) fail("Invalid group");
  Flags outer = flags_;
  flags_.bits = (flags_.bits | added) & ~removed;
  NodeId body = parse_group_body();
  flags_ = outer;
  return body;
}

uint8_t Parser::parse_modifiers(uint8_t seen) {
  uint8_t bits = 0;
  while (peek() == 'i' || peek() == 'm' || peek() == 's') {
    uint8_t bit = 1 << kFlagLetters.find(static_cast<char>(take(false)));
    if (((bits | seen) & bit) != 0) fail("Repeated flag in flag group");
    bits |= bit;
  }
  return bits;
}

// The name and its closing bracket.
std::u16string Parser::parse_group_name() {
  std::u16string name;
  do {
    char32_t c = eat(u"\\u") ? parse_unicode_escape(true).value_or(kEnd) : take(true);
    if (c == kEnd || !(name.empty() ? is_identifier_start(c) : is_identifier_part(c))) {
      fail("Invalid capture group name");
      break;
    }
    if (c > kMaxUnit) {
      name += {lead_surrogate_of(c), trail_surrogate_of(c)};
    } else {
      name += static_cast<char16_t>(c);
    }
  } while (!eat('>'));
  return name;
}

void Parser::declare_name(std::u16string name, int32_t group) {
  auto [entry, is_new] = name_indices_.try_emplace(name, tree_.names.size());
  if (is_new) {
    tree_.names.push_back({std::move(name), {group}});
    return;
  }
  // The earlier groups exclude one another, so whatever excludes the last of them excludes them all.
  std::vector<int32_t>& groups = tree_.names[entry->second].groups;
  bool excluded = std::ranges::any_of(open_, [&](OpenDisjunction open) {
    return open.first_group <= groups.back() && groups.back() < open.alternative_group;
  });
  if (!excluded) fail("Duplicate capture group name");
  groups.push_back(group);
}

NodeId Parser::parse_atom_escape() {
  if (is_digit(peek()) && peek() != '0') {
    size_t start = position_;
    int32_t group = parse_decimal();
    if (group < census().group_count) return add_backreference(group);
    position_ = start;
  }
  if (peek() == 'k' && (unicode_ || census().has_names)) {
    if (!eat(u"k<")) fail("Invalid named reference");
    NodeId node = add_backreference(0);
    tree_.nodes[node].named = true;
    named_references_.push_back({node, parse_group_name()});
    return node;
  }
  ClassAtom atom = parse_escape(false);
  return atom.set ? add_class(std::move(*atom.set)) : add_char(atom.c);
}

}  // namespace retrace::regexp
