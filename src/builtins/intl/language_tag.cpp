#include "builtins/intl/language_tag.h"

#include <unicode/locid.h>

#include <algorithm>
#include <unordered_set>

namespace retrace::intl {

namespace {

bool is_letter(char unit) { return (unit | 0x20) >= 'a' && (unit | 0x20) <= 'z'; }
bool is_digit(char unit) { return unit >= '0' && unit <= '9'; }
bool is_alphanumeric(char unit) { return is_letter(unit) || is_digit(unit); }

class Subtags {
 public:
  explicit Subtags(std::string_view tag) : tag_(tag) {}

  bool at_end() const { return position_ > tag_.size(); }
  size_t position() const { return position_; }
  std::string_view peek() const {
    return at_end() ? std::string_view() : tag_.substr(position_, tag_.find('-', position_) - position_);
  }
  std::string_view take() {
    std::string_view subtag = peek();
    position_ += subtag.size() + 1;
    return subtag;
  }
  // Takes the next subtag if it is from `min` to `max` characters of a kind.
  bool accept(size_t min, size_t max, bool (*is_fit)(char) = is_alphanumeric) {
    std::string_view subtag = peek();
    if (subtag.size() < min || subtag.size() > max || !std::ranges::all_of(subtag, is_fit)) return false;
    take();
    return true;
  }
  bool accept_some(size_t min, size_t max) {
    size_t start = position_;
    while (accept(min, max)) continue;
    return position_ != start;
  }
  // A key of an extension has two characters.
  bool accept_key(bool (*first)(char), bool (*second)(char)) {
    std::string_view key = peek();
    return key.size() == 2 && first(key[0]) && second(key[1]) && accept(2, 2);
  }

 private:
  std::string_view tag_;
  size_t position_ = 0;
};

// https://unicode.org/reports/tr35/#unicode_language_id
bool accept_language_id(Subtags& subtags) {
  if (!subtags.accept(2, 3, is_letter) && !subtags.accept(5, 8, is_letter)) return false;
  subtags.accept(4, 4, is_letter);
  if (!subtags.accept(2, 2, is_letter)) subtags.accept(3, 3, is_digit);
  for (std::unordered_set<std::string_view> variants;;) {
    std::string_view variant = subtags.peek();
    if (variant.empty() || !subtags.accept(is_digit(variant[0]) ? 4 : 5, 8)) return true;
    if (!variants.insert(variant).second) return false;
  }
}

bool accept_extension(Subtags& subtags, char singleton) {
  size_t start = subtags.position();
  if (singleton == 'u') {
    subtags.accept_some(3, 8);
    while (subtags.accept_key(is_alphanumeric, is_letter)) subtags.accept_some(3, 8);
  } else if (singleton == 't') {
    std::string_view first = subtags.peek();
    if (first.size() > 1 && is_letter(first[1]) && !accept_language_id(subtags)) return false;
    while (subtags.accept_key(is_letter, is_digit)) {
      if (!subtags.accept_some(3, 8)) return false;
    }
  } else {
    subtags.accept_some(singleton == 'x' ? 1 : 2, 8);
  }
  return subtags.position() != start;
}

// https://tc39.es/ecma402/#sec-isstructurallyvalidlanguagetag
bool is_structurally_valid(std::string_view lower_case_tag) {
  Subtags subtags(lower_case_tag);
  if (!accept_language_id(subtags)) return false;
  for (std::string singletons; !subtags.at_end();) {
    std::string_view singleton = subtags.peek();
    if (!subtags.accept(1, 1) || singletons.find(singleton) != std::string::npos) return false;
    singletons += singleton;
    if (!accept_extension(subtags, singleton[0])) return false;
  }
  return true;
}

}  // namespace

std::string to_lower_case(std::string ascii) {
  for (char& unit : ascii) unit |= is_letter(unit) ? 0x20 : 0;
  return ascii;
}

std::optional<std::string> canonicalize_tag(const std::string& tag) {
  std::string lower_case = to_lower_case(tag);
  if (!is_structurally_valid(lower_case)) return std::nullopt;
  UErrorCode status = U_ZERO_ERROR;
  icu::Locale locale = icu::Locale::forLanguageTag(lower_case, status);
  locale.canonicalize(status);
  auto canonical = locale.toLanguageTag<std::string>(status);
  if (U_FAILURE(status)) return std::nullopt;  // It is too long for ICU.
  return canonical.starts_with("x-") ? "und-" + canonical : canonical;
}

bool is_keyword_value(std::string_view text) {
  Subtags subtags(text);
  return subtags.accept_some(3, 8) && subtags.at_end();
}

std::string_view language_of(std::string_view tag) { return Subtags(tag).peek(); }

std::string_view without_extensions(std::string_view tag) {
  Subtags subtags(tag);
  while (subtags.peek().size() > 1) subtags.take();
  return tag.substr(0, subtags.position() - 1);
}

std::optional<std::string> keyword_of(std::string_view tag, std::string_view key) {
  Subtags subtags(tag);
  for (std::string_view singleton; !subtags.at_end() && singleton != "x";) {
    std::string_view subtag = subtags.take();
    if (subtag.size() == 1) singleton = subtag;
    if (singleton != "u" || subtag != key) continue;
    size_t start = subtags.position();
    return subtags.accept_some(3, 8) ? std::string(tag.substr(start, subtags.position() - 1 - start)) : "true";
  }
  return std::nullopt;
}

}  // namespace retrace::intl
