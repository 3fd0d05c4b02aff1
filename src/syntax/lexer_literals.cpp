// The lexer's numbers, strings and templates.
#include <double-conversion/string-to-double.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "syntax/characters.h"
#include "syntax/chunk.h"
#include "syntax/lexer.h"
#include "syntax/wtf8.h"

namespace retrace::syntax {

namespace {

constexpr int kExactDecimalDigits = 15;

int bits_per_digit(char prefix) {
  switch (prefix | 0x20) {
    case 'x':
      return 4;
    case 'o':
      return 3;
    case 'b':
      return 1;
    default:
      return 0;
  }
}

std::optional<char32_t> read_hex_digits(const char*& cursor, int count) {
  char32_t value = 0;
  for (; count > 0; --count) {
    if (digit_value(*cursor) >= 16) return std::nullopt;
    value = value * 16 + digit_value(*cursor++);
  }
  return value;
}

char32_t read_legacy_octal(const char*& cursor) {
  char32_t value = 0;
  for (int i = 0; i < 3 && digit_value(*cursor) < 8 && value < 32; ++i) value = value * 8 + digit_value(*cursor++);
  return value;
}

}  // namespace

void Lexer::scan_number(const char* start) {
  token_.objection = nullptr;
  const char* cursor = nullptr;
  bool may_be_bigint = true;
  if (int bits = start[0] == '0' ? bits_per_digit(start[1]) : 0) {
    cursor = scan_power_of_two_digits(start + 2, bits);
    if (cursor == start + 2) return fail_at(start);
  } else if (start[0] == '0' && (is_digit(start[1]) || start[1] == '_')) {
    const char* digits_end = std::find_if_not(start, end_, is_digit);
    if (*digits_end == '_') return fail_at(digits_end, "Numeric separator can not be used after leading 0");
    bool is_octal = std::all_of(start, digits_end, [](char c) { return c < '8'; });
    cursor = is_octal ? scan_power_of_two_digits(start, 3) : scan_decimal(start);
    token_.objection = is_octal ? "Octal literals are not allowed in strict mode"
                                : "Decimals with leading zeros are not allowed in strict mode";
    may_be_bigint = false;
  } else {
    cursor = scan_decimal(start);
    may_be_bigint = *cursor == 'n' && std::all_of(start, cursor, [](char c) { return is_digit(c) || c == '_'; });
  }
  TokenKind kind = TokenKind::Number;
  if (*cursor == 'n' && may_be_bigint) {
    buffer_.clear();
    std::remove_copy(start, cursor++, std::back_inserter(buffer_), '_');
    token_.text = literals_.copy(buffer_);
    kind = TokenKind::BigInt;
  }
  if (error_ || has_class(*cursor, kWordPart) || *cursor == '\\') return fail_at(start);
  finish(kind, cursor);
}

bool Lexer::read_integer_array(std::vector<int32_t>& integers) {
  constexpr int kMostDigits = 9;
  auto skip_space = [](const char* cursor) {
    while (*cursor == ' ' || *cursor == '\n' || *cursor == '\r' || *cursor == '\t') ++cursor;
    return cursor;
  };
  integers.clear();
  const char* cursor = begin_ + token_.start;
  do {
    const char* digits = cursor = skip_space(cursor + 1);
    uint32_t value = 0;
    while (is_digit(*cursor)) value = value * 10 + (*cursor++ - '0');
    if (cursor == digits || cursor - digits > kMostDigits || (*digits == '0' && cursor > digits + 1)) return false;
    integers.push_back(static_cast<int32_t>(value));
    cursor = skip_space(cursor);
  } while (*cursor == ',');
  if (*cursor != ']') return false;
  seek(position_of(cursor + 1));
  return true;
}

const char* Lexer::skip_digits(const char* cursor, int radix) {
  while (digit_value(*cursor) < radix) {
    if (*++cursor != '_') continue;
    if (digit_value(*++cursor) >= radix) fail_at(cursor - 1, "Numeric separators are allowed only between two digits");
  }
  return cursor;
}

const char* Lexer::scan_decimal(const char* start) {
  const char* cursor = start;
  uint64_t integer = 0;
  while (is_digit(*cursor)) integer = integer * 10 + (*cursor++ - '0');
  if (cursor - start <= kExactDecimalDigits && *cursor != '.' && *cursor != '_' && (*cursor | 0x20) != 'e') {
    token_.number = static_cast<double>(integer);
    return cursor;
  }
  cursor = skip_digits(start, 10);
  if (*cursor == '.') cursor = skip_digits(cursor + 1, 10);
  if ((*cursor | 0x20) == 'e') {
    const char* digits = cursor + (cursor[1] == '+' || cursor[1] == '-' ? 2 : 1);
    if (is_digit(*digits)) cursor = skip_digits(digits, 10);
  }
  std::string_view digits(start, cursor);
  if (digits.find('_') != std::string_view::npos) {
    buffer_.clear();
    std::remove_copy(start, cursor, std::back_inserter(buffer_), '_');
    digits = buffer_;
  }
  int consumed = 0;
  token_.number = double_conversion::StringToDoubleConverter(0, 0, 0, nullptr, nullptr)
                      .StringToDouble(digits.data(), static_cast<int>(digits.size()), &consumed);
  return cursor;
}

const char* Lexer::scan_power_of_two_digits(const char* start, int bits_per_digit) {
  constexpr int kOverflowingExponent = 2048;
  const char* end = skip_digits(start, 1 << bits_per_digit);
  uint64_t significand = 0;
  int exponent = 0;
  for (char c : std::string_view(start, end)) {
    if (c == '_') continue;
    if (significand >> 60 == 0) {
      significand = significand << bits_per_digit | digit_value(c);
    } else {
      // The bits that do not fit only have to break a tie in the rounding.
      significand |= c != '0' ? 1 : 0;
      exponent = std::min(exponent + bits_per_digit, kOverflowingExponent);
    }
  }
  token_.number = std::ldexp(static_cast<double>(significand), exponent);
  return end;
}

// What follows `\u`.
std::optional<char32_t> Lexer::read_unicode_escape(const char*& cursor) {
  if (*cursor != '{') return read_hex_digits(cursor, 4);
  const char* digits = ++cursor;
  char32_t value = 0;
  while (digit_value(*cursor) < 16 && value <= kLastCodePoint) value = value * 16 + digit_value(*cursor++);
  if (cursor == digits || value > kLastCodePoint || *cursor != '}') return std::nullopt;
  ++cursor;
  return value;
}

void Lexer::copy_code_point(const char*& cursor) {
  if (is_ascii(*cursor)) {
    buffer_ += *cursor++;
  } else {
    append_code_point(buffer_, read_code_point(cursor, end_));
  }
}

// Adds what follows a backslash to the buffer. Gives the error if it is malformed.
const char* Lexer::read_escape(const char*& cursor, bool in_template) {
  constexpr std::string_view kLetters = "bfnrtv";
  constexpr std::string_view kControls = "\b\f\n\r\t\v";
  char c = *cursor;
  if (int length = line_end_length(cursor)) {
    cursor += length;
  } else if (c == 'x' || c == 'u') {
    ++cursor;
    std::optional<char32_t> value = c == 'x' ? read_hex_digits(cursor, 2) : read_unicode_escape(cursor);
    if (!value) return c == 'x' ? "Invalid hexadecimal escape sequence" : "Invalid Unicode escape sequence";
    append_code_point(buffer_, *value);
  } else if (is_digit(c)) {
    if (c != '0' || is_digit(cursor[1])) {
      if (in_template) return "Octal escape sequences are not allowed in template strings";
      token_.objection = c < '8' ? "Octal escape sequences are not allowed in strict mode"
                                 : "\\8 and \\9 are not allowed in strict mode";
    }
    append_code_point(buffer_, c < '8' ? read_legacy_octal(cursor) : *cursor++);
  } else if (size_t index = kLetters.find(c); index != std::string_view::npos) {
    buffer_ += kControls[index];
    ++cursor;
  } else if (cursor != end_) {
    copy_code_point(cursor);
  }
  return nullptr;
}

void Lexer::scan_string(const char* start) {
  token_.objection = nullptr;
  auto is_special = [quote = static_cast<uint8_t>(*start)](Chunk c) {
    return (c == quote) | (c == '\\') | (c <= '\r') | (c >= 0x80);
  };
  const char* cursor = skip_until(start + 1, end_, is_special);
  token_.text = {start + 1, cursor};
  if (*cursor != *start) {
    buffer_.assign(token_.text);
    while (*cursor != *start) {
      if (cursor == end_ || *cursor == '\n' || *cursor == '\r') return fail_at(start, "Unterminated string literal");
      if (*cursor == '\\') {
        const char* escape = cursor++;
        if (const char* problem = read_escape(cursor, false)) return fail_at(escape, problem);
      } else {
        copy_code_point(cursor);
      }
      const char* plain = cursor;
      cursor = skip_until(cursor, end_, is_special);
      buffer_.append(plain, cursor - plain);
    }
    token_.text = literals_.copy(buffer_);
  }
  finish(TokenKind::String, cursor + 1);
}

void Lexer::rescan_as_template() { scan_template(begin_ + token_.start); }

void Lexer::scan_template(const char* start) {
  token_.objection = nullptr;
  buffer_.clear();
  const char* cursor = start + 1;
  while (cursor[0] != '`' && (cursor[0] != '$' || cursor[1] != '{')) {
    if (cursor == end_) return fail_at(start, "Unterminated template literal");
    if (*cursor == '\\') {
      if (const char* problem = read_escape(++cursor, true)) token_.objection = problem;
    } else if (*cursor == '\r') {
      buffer_ += '\n';
      cursor += line_end_length(cursor);
    } else {
      copy_code_point(cursor);
    }
  }
  token_.text = literals_.copy(buffer_);
  if (*cursor == '`') return finish(TokenKind::TemplateEnd, cursor + 1);
  finish(TokenKind::TemplatePart, cursor + 2);
}

std::string_view Lexer::raw_template_text() {
  const char* end = begin_ + token_.end - (token_.kind == TokenKind::TemplateEnd ? 1 : 2);
  buffer_.clear();
  for (const char* cursor = begin_ + token_.start + 1; cursor < end;) {
    buffer_ += *cursor == '\r' ? '\n' : *cursor;
    cursor += *cursor == '\r' ? line_end_length(cursor) : 1;
  }
  return literals_.copy(buffer_);
}

}  // namespace retrace::syntax
