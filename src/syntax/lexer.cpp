#include "syntax/lexer.h"

#include <fmt/core.h>
#include <unicode/uchar.h>

#include <utility>

#include "syntax/characters.h"
#include "syntax/chunk.h"
#include "syntax/wtf8.h"

namespace retrace::syntax {

using enum TokenKind;

namespace {

bool is_word_character(char32_t c, bool is_first) {
  constexpr char32_t kZeroWidthNonJoiner = 0x200C;
  constexpr char32_t kZeroWidthJoiner = 0x200D;
  if (c < 0x80) return has_class(static_cast<char>(c), is_first ? kWordStart : kWordPart);
  if (!is_first && (c == kZeroWidthNonJoiner || c == kZeroWidthJoiner)) return true;
  return u_hasBinaryProperty(static_cast<UChar32>(c), is_first ? UCHAR_ID_START : UCHAR_ID_CONTINUE);
}

}  // namespace

Lexer::Lexer(std::string_view text, NameTable& names, Arena& literals, bool is_module)
    : begin_(text.data()), end_(begin_ + text.size()), names_(names), literals_(literals), is_module_(is_module) {}

void Lexer::start() { seek(begin_[0] == '#' && begin_[1] == '!' ? position_of(skip_line(begin_)) : 0); }

void Lexer::seek(uint32_t position) {
  if (error_) return;
  token_.end = position;
  advance();
}

Token Lexer::peek() {
  Token current = token_;
  advance();
  return error_ ? token_ : std::exchange(token_, current);
}

void Lexer::fail(ParseError error) {
  if (!error_) error_ = std::move(error);
  token_.start = position_of(end_);
  finish(End, end_);
}

void Lexer::fail_at(const char* cursor, const char* message) { fail({message, position_of(cursor)}); }

// A character pasted from elsewhere may look like a legal one, or like nothing.
void Lexer::fail_at_character(const char* cursor) {
  if (*cursor > ' ' && *cursor <= '~') return fail_at(cursor);
  uint32_t position = position_of(cursor);
  fail({fmt::format("Invalid or unexpected token U+{:04X}", uint32_t{read_code_point(cursor, end_)}), position});
}

// An operator that may be followed by `=`, to make an assignment.
inline void Lexer::finish_operator(TokenKind kind, const char* end) {
  if (*end != '=') return finish(kind, end);
  token_.operation = kind;
  finish(CompoundAssign, end + 1);
}

inline void Lexer::scan_word(const char* start) {
  const char* cursor = start;
  uint32_t hash = 0;
  do {
    hash = NameTable::hash_step(hash, *cursor++);
  } while (has_class(*cursor, kWordPart));
  if (*cursor == '\\' || !is_ascii(*cursor)) [[unlikely]] {
    return scan_unusual_word(start);
  }
  token_.name = names_.intern({start, cursor}, hash);
  finish(token_.name->word, cursor);
}

// NOLINTNEXTLINE(readability-function-cognitive-complexity): one flat case per character.
void Lexer::advance() {
  const char* p = begin_ + token_.end;
  token_.previous_end = token_.end;
  token_.newline_before = false;
  for (;;) {
    while (*p == ' ') ++p;
    token_.start = position_of(p);
    if (has_class(*p, kWordStart)) return scan_word(p);
    switch (*p) {
      case '\n':
      case '\r':
        token_.newline_before = true;
        [[fallthrough]];
      case '\t':
      case '\v':
      case '\f':
        p = skip_until(p + 1, end_, [](Chunk c) { return (c != ' ') & (c != '\t'); });
        continue;
      case '(':
        return finish(LeftParen, p + 1);
      case ')':
        return finish(RightParen, p + 1);
      case '[':
        return finish(LeftBracket, p + 1);
      case ']':
        return finish(RightBracket, p + 1);
      case '{':
        return finish(LeftBrace, p + 1);
      case '}':
        return finish(RightBrace, p + 1);
      case ';':
        return finish(Semicolon, p + 1);
      case ',':
        return finish(Comma, p + 1);
      case ':':
        return finish(Colon, p + 1);
      case '~':
        return finish(BitNot, p + 1);
      case '.':
        if (is_digit(p[1])) return scan_number(p);
        return p[1] == '.' && p[2] == '.' ? finish(Ellipsis, p + 3) : finish(Dot, p + 1);
      case '?':
        if (p[1] == '?') return finish_operator(Coalesce, p + 2);
        return p[1] == '.' && !is_digit(p[2]) ? finish(QuestionDot, p + 2) : finish(Question, p + 1);
      case '=':
        if (p[1] == '=') return p[2] == '=' ? finish(StrictEqual, p + 3) : finish(Equal, p + 2);
        return p[1] == '>' ? finish(Arrow, p + 2) : finish(Assign, p + 1);
      case '!':
        if (p[1] == '=') return p[2] == '=' ? finish(StrictNotEqual, p + 3) : finish(NotEqual, p + 2);
        return finish(Not, p + 1);
      case '<':
        if (p[1] == '<') return finish_operator(ShiftLeft, p + 2);
        if (p[1] == '!' && p[2] == '-' && p[3] == '-' && !is_module_) {
          p = skip_line(p);
          continue;
        }
        return p[1] == '=' ? finish(LessEqual, p + 2) : finish(Less, p + 1);
      case '>':
        if (p[1] != '>') return p[1] == '=' ? finish(GreaterEqual, p + 2) : finish(Greater, p + 1);
        return p[2] == '>' ? finish_operator(ShiftRightUnsigned, p + 3) : finish_operator(ShiftRight, p + 2);
      case '+':
        return p[1] == '+' ? finish(Increment, p + 2) : finish_operator(Plus, p + 1);
      case '-':
        if (p[1] != '-') return finish_operator(Minus, p + 1);
        if (p[2] != '>' || is_module_ || (!token_.newline_before && token_.previous_end != 0)) {
          return finish(Decrement, p + 2);
        }
        p = skip_line(p);
        continue;
      case '*':
        return p[1] == '*' ? finish_operator(Power, p + 2) : finish_operator(Star, p + 1);
      case '%':
        return finish_operator(Percent, p + 1);
      case '^':
        return finish_operator(BitXor, p + 1);
      case '&':
        return p[1] == '&' ? finish_operator(And, p + 2) : finish_operator(BitAnd, p + 1);
      case '|':
        return p[1] == '|' ? finish_operator(Or, p + 2) : finish_operator(BitOr, p + 1);
      case '/':
        if (p[1] != '/' && p[1] != '*') return finish_operator(Slash, p + 1);
        p = p[1] == '/' ? skip_line(p) : skip_block_comment(p);
        continue;
      case '"':
      case '\'':
        return scan_string(p);
      case '`':
        return scan_template(p);
      case '#':
      case '\\':
        return scan_unusual_word(p);
      default:
        if (is_digit(*p)) return scan_number(p);
        if (p == end_) return finish(End, p);
        if (const char* after = skip_unicode_space(p); after != p) {
          p = after;
          continue;
        }
        return scan_unusual_word(p);
    }
  }
}

const char* Lexer::skip_line(const char* cursor) const {
  for (;; ++cursor) {
    cursor = skip_until(cursor, end_, [](Chunk c) { return (c <= '\r') | (c == 0xE2); });
    if (cursor == end_ || line_end_length(cursor)) return cursor;
  }
}

const char* Lexer::skip_block_comment(const char* cursor) {
  const char* close = cursor + 2;
  for (;; ++close) {
    close = skip_until(close, end_, [](Chunk c) { return (c == '/') | (c == 0); });
    if (close == end_) {
      fail_at(cursor, "Unterminated comment");
      return end_;
    }
    if (*close == '/' && close[-1] == '*' && close > cursor + 2) break;
  }
  for (; cursor < close && !token_.newline_before; ++cursor) token_.newline_before = line_end_length(cursor) != 0;
  return close + 1;
}

const char* Lexer::skip_unicode_space(const char* cursor) {
  constexpr char32_t kZeroWidthNoBreakSpace = 0xFEFF;
  if (int length = line_end_length(cursor)) {
    token_.newline_before = true;
    return cursor + length;
  }
  const char* after = cursor;
  char32_t c = read_code_point(after, end_);
  return c == kZeroWidthNoBreakSpace || u_charType(static_cast<UChar32>(c)) == U_SPACE_SEPARATOR ? after : cursor;
}

// A private name, or a word with escapes or letters outside ASCII.
void Lexer::scan_unusual_word(const char* start) {
  bool is_private = *start == '#';
  bool has_escape = false;
  buffer_.assign(is_private ? "#" : "");
  const char* first = start + buffer_.size();
  const char* cursor = first;
  while (cursor < end_) {
    const char* after = cursor;
    char32_t c = read_code_point(after, end_);
    if (c == '\\') {
      std::optional<char32_t> escaped = *after++ == 'u' ? read_unicode_escape(after) : std::nullopt;
      if (!escaped || !is_word_character(*escaped, cursor == first)) {
        return fail_at(cursor, "Invalid Unicode escape sequence");
      }
      c = *escaped;
      has_escape = true;
    } else if (!is_word_character(c, cursor == first)) {
      break;
    }
    append_code_point(buffer_, c);
    cursor = after;
  }
  if (cursor == first) return fail_at_character(start);
  token_.name = names_.intern(buffer_);
  TokenKind kind = is_private ? PrivateName : token_.name->word;
  if (has_escape && !is_private) kind = is_identifier(kind) ? Identifier : EscapedReservedWord;
  finish(kind, cursor);
}

void Lexer::rescan_as_regexp() {
  const char* start = begin_ + token_.start;
  const char* cursor = start + 1;
  bool in_class = false;
  for (bool escaped = false; escaped || in_class || *cursor != '/'; ++cursor) {
    if (cursor == end_ || line_end_length(cursor)) return fail_at(start, "Invalid regular expression: missing /");
    if (!escaped && (*cursor == '[' || *cursor == ']')) in_class = *cursor == '[';
    escaped = !escaped && *cursor == '\\';
  }
  token_.text = {start + 1, cursor++};
  while (has_class(*cursor, kWordPart)) ++cursor;
  finish(RegExp, cursor);
}

}  // namespace retrace::syntax
