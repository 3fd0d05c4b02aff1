// Escapes and character classes. When case is ignored, each operand is closed over case as it is read. Unions,
// intersections and complements of closed sets are closed, so the matcher never needs to fold a character for a set.
#include <algorithm>

#include "regexp/parser.h"

namespace retrace::regexp {

namespace {

constexpr std::string_view kSyntaxCharacters = "^$\\.*+?()[]{}|/";
constexpr std::string_view kSetSyntaxCharacters = "()[]{}/-\\|";
constexpr std::string_view kSetPunctuators = "&-!#%,:;<=>@`~";
constexpr std::string_view kSetReservedWhenDoubled = "&!#$%*+,.:;<=>?@^`~";

constexpr std::string_view kUnterminatedClass = "Unterminated character class";
constexpr std::string_view kRangeOutOfOrder = "Range out of order in character class";
constexpr std::string_view kInvalidClass = "Invalid character class";
constexpr std::string_view kInvalidSetOperation = "Invalid set operation in character class";

bool is_one_of(char32_t c, std::string_view characters) {
  return c < 0x80 && characters.find(static_cast<char>(c)) != std::string_view::npos;
}

bool is_octal(char32_t c) { return c >= '0' && c <= '7'; }

int hex_value(char32_t c) {
  if (is_digit(c)) return c - '0';
  return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

void keep_strings(ClassSet& set, const ClassSet& other, bool shared) {
  std::erase_if(set.strings,
                [&](const auto& text) { return std::ranges::binary_search(other.strings, text) != shared; });
}

void sort_strings(ClassSet& set) {
  std::ranges::sort(set.strings);
  set.strings.erase(std::unique(set.strings.begin(), set.strings.end()), set.strings.end());
}

}  // namespace

void Parser::close_if_ignoring_case(CharSet& set) const {
  if (ignores_case()) close_over_case(set, unicode_);
}

void Parser::normalize_strings(ClassSet& set) const {
  if (ignores_case()) {
    for (std::u32string& string : set.strings) {
      for (char32_t& c : string) c = canonicalize(c, true);
    }
  }
  sort_strings(set);
}

// What follows a backslash, other than an assertion or a backreference.
Parser::ClassAtom Parser::parse_escape(bool in_class) {
  char32_t lower = peek() | 0x20;
  bool negated = peek() != lower;
  if (lower == 'p' && unicode_) {
    ++position_;
    return {0, parse_property(negated)};
  }
  if (lower != 'd' && lower != 's' && lower != 'w') return {parse_character_escape(in_class), std::nullopt};
  ++position_;
  ClassSet set;
  set.chars = lower == 'd' ? digit_set() : lower == 's' ? space_set() : word_set(unicode_ && ignores_case());
  if (negated) set.chars.invert();
  return {0, std::move(set)};
}

char32_t Parser::parse_character_escape(bool in_class) {
  char32_t c = take(unicode_);
  switch (c) {
    case kEnd:
      fail("\\ at end of pattern");
      return 0;
    case 'b':
      return '\b';
    case 'f':
      return '\f';
    case 'n':
      return '\n';
    case 'r':
      return '\r';
    case 't':
      return '\t';
    case 'v':
      return '\v';
    case 'c':
      if (is_ascii_letter(peek()) || (in_class && !unicode_ && (is_digit(peek()) || peek() == '_'))) {
        return take(false) % 32;
      }
      if (unicode_) break;
      --position_;  // The backslash stands for itself, and the c is read again.
      return '\\';
    case 'x':
      if (std::optional<char32_t> value = parse_hex(2)) return *value;
      break;
    case 'u':
      if (std::optional<char32_t> value = parse_unicode_escape(unicode_)) return *value;
      if (unicode_) fail("Invalid Unicode escape");
      break;
    case 'k':
      if (census().has_names) fail("Invalid escape");
      break;
  }
  if (c == '0' && !is_digit(peek())) return 0;
  if (unicode_) {
    bool escapable = is_one_of(c, kSyntaxCharacters) ||
                     (in_class && (flags_.has(kUnicodeSets) ? is_one_of(c, kSetPunctuators) : c == '-'));
    if (!escapable) fail("Invalid escape");
    return c;
  }
  if (!is_octal(c)) return c;
  char32_t value = c - '0';
  for (int more = c <= '3' ? 2 : 1; more > 0 && is_octal(peek()); --more) value = value * 8 + (take(false) - '0');
  return value;
}

std::optional<char32_t> Parser::parse_hex(int digits) {
  char32_t value = 0;
  for (int i = 0; i < digits; ++i) {
    if (hex_value(peek(i)) < 0) return std::nullopt;
    value = value * 16 + hex_value(peek(i));
  }
  position_ += digits;
  return value;
}

// What follows \u.
std::optional<char32_t> Parser::parse_unicode_escape(bool unicode) {
  if (unicode && eat('{')) {
    std::optional<char32_t> value = parse_hex(1);
    while (value && !eat('}')) {
      std::optional<char32_t> digit = parse_hex(1);
      if (!digit || *value * 16 > kMaxCodePoint) return std::nullopt;
      value = *value * 16 + *digit;
    }
    return value;
  }
  std::optional<char32_t> value = parse_hex(4);
  if (size_t after = position_; unicode && value && is_lead_surrogate(*value) && eat(u"\\u")) {
    std::optional<char32_t> trail = parse_hex(4);
    if (trail && is_trail_surrogate(*trail)) return join_surrogates(*value, *trail);
    position_ = after;
  }
  return value;
}

// What follows \p or \P.
ClassSet Parser::parse_property(bool negated) {
  auto parse_word = [&] {
    std::string word;
    while (is_ascii_letter(peek()) || is_digit(peek()) || peek() == '_') word += static_cast<char>(take(false));
    return word;
  };
  std::optional<ClassSet> set;
  if (eat('{')) {
    std::string name;
    std::string value = parse_word();
    if (!value.empty() && eat('=')) {
      name = std::move(value);
      value = parse_word();
    }
    if (eat('}')) set = look_up_property(name, value);
  }
  bool sets_mode = flags_.has(kUnicodeSets);
  if (!set || (set->may_have_strings && (negated || !sets_mode))) {
    fail("Invalid property name");
    return {};
  }
  // The flags u and v differ in whether case or negation comes first.
  if (negated && !sets_mode) set->chars.invert();
  close_if_ignoring_case(set->chars);
  if (negated && sets_mode) set->chars.invert();
  normalize_strings(*set);
  return std::move(*set);
}

// What follows an opening bracket.
ClassSet Parser::parse_class() {
  ClassSet set;
  if (too_deep()) return set;
  bool negated = eat('^');
  if (flags_.has(kUnicodeSets)) {
    set = parse_set_expression();
  } else {
    set.chars = parse_class_ranges();
  }
  if (!eat(']')) fail(at_end() ? kUnterminatedClass : kInvalidSetOperation);
  if (negated) {
    if (set.may_have_strings) fail("Negated character class may contain strings");
    set.chars.invert();
  }
  return set;
}

CharSet Parser::parse_class_ranges() {
  CharSet written;
  CharSet escapes;  // Kept apart: they are closed already, and closing \S again would be slow.
  auto add_atom = [&](const ClassAtom& atom) { atom.set ? escapes.add(atom.set->chars) : written.add(atom.c); };
  while (!at_end() && peek() != ']') {
    ClassAtom first = parse_class_atom();
    if (peek() != '-' || peek(1) == ']' || peek(1) == kEnd) {
      add_atom(first);
      continue;
    }
    ++position_;
    ClassAtom last = parse_class_atom();
    if (first.set || last.set) {
      if (unicode_) fail(kInvalidClass);
      add_atom(first);
      written.add('-');
      add_atom(last);
    } else if (first.c > last.c) {
      fail(kRangeOutOfOrder);
    } else {
      written.add(first.c, last.c);
    }
  }
  close_if_ignoring_case(written);
  written.add(escapes);
  return written;
}

Parser::ClassAtom Parser::parse_class_atom() {
  if (eat('\\')) return parse_escape(true);
  return {take(unicode_), std::nullopt};
}

// The contents of a class under the flag v: a union, an intersection or a subtraction, never a mixture.
ClassSet Parser::parse_set_expression() {
  if (peek() == ']') return {};
  bool is_range = false;
  ClassSet set = parse_set_operand(&is_range);
  auto at_operator = [&] { return peek() == peek(1) && (peek() == '&' || peek() == '-'); };
  if (at_operator() && !is_range) {
    bool intersects = peek() == '&';
    while (eat(intersects ? u"&&" : u"--")) {
      if (intersects && peek() == '&') fail(kInvalidSetOperation);
      ClassSet operand = parse_set_operand(nullptr);
      keep_strings(set, operand, intersects);
      if (intersects) {
        set.chars.intersect(operand.chars);
        set.may_have_strings &= operand.may_have_strings;
      } else {
        set.chars.subtract(std::move(operand.chars));
      }
    }
    return set;
  }
  while (!at_end() && peek() != ']' && !at_operator()) {
    ClassSet operand = parse_set_operand(&is_range);
    set.chars.add(operand.chars);
    set.strings.insert(set.strings.end(), operand.strings.begin(), operand.strings.end());
    set.may_have_strings |= operand.may_have_strings;
  }
  sort_strings(set);
  return set;
}

// A range is allowed only if `is_range` is given.
ClassSet Parser::parse_set_operand(bool* is_range) {
  if (eat('[')) return parse_class();
  if (eat(u"\\q{")) return parse_class_strings();
  ClassAtom first = parse_set_atom();
  if (first.set) return std::move(*first.set);
  char32_t last = first.c;
  if (is_range != nullptr && peek(1) != '-' && eat('-')) {
    *is_range = true;
    ClassAtom atom = parse_set_atom();
    if (atom.set) fail(kInvalidClass);
    if (atom.c < first.c) fail(kRangeOutOfOrder);
    last = atom.c;
  }
  ClassSet set;
  set.chars.add(first.c, last);
  close_if_ignoring_case(set.chars);
  return set;
}

Parser::ClassAtom Parser::parse_set_atom() {
  if (eat('\\')) return parse_escape(true);
  if (is_one_of(peek(), kSetSyntaxCharacters)) fail("Invalid character in character class");
  if (peek() == peek(1) && is_one_of(peek(), kSetReservedWhenDoubled)) fail(kInvalidSetOperation);
  if (at_end()) {
    fail(kUnterminatedClass);
    return {};
  }
  return {take(true), std::nullopt};
}

// What follows \q{.
ClassSet Parser::parse_class_strings() {
  ClassSet set;
  do {
    std::u32string string;
    while (!at_end() && peek() != '|' && peek() != '}') {
      ClassAtom atom = parse_set_atom();
      if (atom.set) fail("Invalid escape");
      string += atom.c;
    }
    if (string.size() == 1) {
      set.chars.add(string[0]);
    } else {
      set.strings.push_back(std::move(string));
      set.may_have_strings = true;
    }
  } while (eat('|'));
  if (!eat('}')) fail(kUnterminatedClass);
  close_if_ignoring_case(set.chars);
  normalize_strings(set);
  return set;
}

}  // namespace retrace::regexp
