// Turns WTF-8 text into tokens, one at a time. Only the parser knows whether `/` starts a RegExp or `}` resumes a
// template, so it asks for those tokens to be read again.
//
// The first error, the lexer's or the parser's, is kept here. From then on every token is End, so the parser unwinds
// by its ordinary paths and never has to test for failure.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "syntax/names.h"
#include "syntax/token.h"

namespace retrace::syntax {

struct ParseError {
  std::string message;
  uint32_t position = 0;
  bool is_range_error = false;
};

class Lexer {
 public:
  // The text is followed by a NUL byte. The values of literals with escapes go in `literals`.
  Lexer(std::string_view text, NameTable& names, Arena& literals, bool is_module);

  const Token& token() const { return token_; }
  void advance();
  Token peek();

  // Reads the first token, after any hashbang.
  void start();
  // Reads the token at or after `position`, as if the one before had ended there.
  void seek(uint32_t position);

  // The character right after the token.
  char next_character() const { return begin_[token_.end]; }
  // At a `[`: reads the whole literal if it holds only small decimal integers, as tables and test data often do.
  bool read_integer_array(std::vector<int32_t>& integers);

  void rescan_as_regexp();
  void rescan_as_template();

  // The source text of a template token, with its line ends normalized.
  std::string_view raw_template_text();

  std::string_view slice(uint32_t start, uint32_t end) const { return {begin_ + start, end - start}; }

  [[gnu::cold]] void fail(ParseError error);
  const std::optional<ParseError>& error() const { return error_; }

 private:
  uint32_t position_of(const char* cursor) const { return static_cast<uint32_t>(cursor - begin_); }
  void finish(TokenKind kind, const char* end) {
    token_.kind = kind;
    token_.end = position_of(end);
  }
  void finish_operator(TokenKind kind, const char* end);
  [[gnu::cold]] void fail_at(const char* cursor, const char* message = "Invalid or unexpected token");
  [[gnu::cold]] void fail_at_character(const char* cursor);

  const char* skip_line(const char* cursor) const;
  const char* skip_block_comment(const char* cursor);
  const char* skip_unicode_space(const char* cursor);
  void scan_word(const char* start);
  void scan_unusual_word(const char* start);

  // lexer_literals.cpp
  void scan_number(const char* start);
  const char* scan_decimal(const char* start);
  const char* scan_power_of_two_digits(const char* start, int bits_per_digit);
  const char* skip_digits(const char* cursor, int radix);
  void scan_string(const char* start);
  void scan_template(const char* start);
  const char* read_escape(const char*& cursor, bool in_template);
  void copy_code_point(const char*& cursor);
  static std::optional<char32_t> read_unicode_escape(const char*& cursor);

  const char* begin_;
  const char* end_;
  NameTable& names_;
  Arena& literals_;
  bool is_module_;
  Token token_;
  std::string buffer_;
  std::optional<ParseError> error_;
};

}  // namespace retrace::syntax
