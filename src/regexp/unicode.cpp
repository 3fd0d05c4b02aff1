#include "regexp/unicode.h"

#include <unicode/uchar.h>
#include <unicode/uniset.h>
#include <unicode/usetiter.h>
#include <unicode/ustring.h>

#include <algorithm>

namespace retrace::regexp {

namespace {

// Characters above Latin-1 that are case variants of one inside it.
struct CaseLink {
  char16_t latin1;
  char16_t wide;
  bool needs_unicode;
};
constexpr CaseLink kCaseLinks[] = {{0xB5, 0x39C, false}, {0xB5, 0x3BC, false}, {0xFF, 0x178, false},
                                   {'k', 0x212A, true},  {'s', 0x17F, true},   {0xE5, 0x212B, true},
                                   {0xDF, 0x1E9E, true}};

// In the bitmap's words 1 and 3, the upper-case letters; each has its lower case 32 bits above it.
constexpr uint64_t kAsciiCapitals = 0x07FFFFFE;
constexpr uint64_t kAccentedCapitals = 0x7F7FFFFF;

constexpr char32_t kLastCased = 0x1FFFF;

constexpr UProperty kBinaryProperties[] = {UCHAR_ASCII_HEX_DIGIT,
                                           UCHAR_ALPHABETIC,
                                           UCHAR_BIDI_CONTROL,
                                           UCHAR_BIDI_MIRRORED,
                                           UCHAR_CASE_IGNORABLE,
                                           UCHAR_CASED,
                                           UCHAR_CHANGES_WHEN_CASEFOLDED,
                                           UCHAR_CHANGES_WHEN_CASEMAPPED,
                                           UCHAR_CHANGES_WHEN_LOWERCASED,
                                           UCHAR_CHANGES_WHEN_NFKC_CASEFOLDED,
                                           UCHAR_CHANGES_WHEN_TITLECASED,
                                           UCHAR_CHANGES_WHEN_UPPERCASED,
                                           UCHAR_DASH,
                                           UCHAR_DEFAULT_IGNORABLE_CODE_POINT,
                                           UCHAR_DEPRECATED,
                                           UCHAR_DIACRITIC,
                                           UCHAR_EMOJI,
                                           UCHAR_EMOJI_COMPONENT,
                                           UCHAR_EMOJI_MODIFIER,
                                           UCHAR_EMOJI_MODIFIER_BASE,
                                           UCHAR_EMOJI_PRESENTATION,
                                           UCHAR_EXTENDED_PICTOGRAPHIC,
                                           UCHAR_EXTENDER,
                                           UCHAR_GRAPHEME_BASE,
                                           UCHAR_GRAPHEME_EXTEND,
                                           UCHAR_HEX_DIGIT,
                                           UCHAR_IDS_BINARY_OPERATOR,
                                           UCHAR_IDS_TRINARY_OPERATOR,
                                           UCHAR_ID_CONTINUE,
                                           UCHAR_ID_START,
                                           UCHAR_IDEOGRAPHIC,
                                           UCHAR_JOIN_CONTROL,
                                           UCHAR_LOGICAL_ORDER_EXCEPTION,
                                           UCHAR_LOWERCASE,
                                           UCHAR_MATH,
                                           UCHAR_NONCHARACTER_CODE_POINT,
                                           UCHAR_PATTERN_SYNTAX,
                                           UCHAR_PATTERN_WHITE_SPACE,
                                           UCHAR_QUOTATION_MARK,
                                           UCHAR_RADICAL,
                                           UCHAR_REGIONAL_INDICATOR,
                                           UCHAR_S_TERM,
                                           UCHAR_SOFT_DOTTED,
                                           UCHAR_TERMINAL_PUNCTUATION,
                                           UCHAR_UNIFIED_IDEOGRAPH,
                                           UCHAR_UPPERCASE,
                                           UCHAR_VARIATION_SELECTOR,
                                           UCHAR_WHITE_SPACE,
                                           UCHAR_XID_CONTINUE,
                                           UCHAR_XID_START};

std::optional<ClassSet> members_of(UProperty property, int32_t value) {
  icu::UnicodeSet members;
  UErrorCode status = U_ZERO_ERROR;
  members.applyIntPropertyValue(property, value, status);
  // ICU also knows the codes of scripts that Unicode has not encoded.
  if (U_FAILURE(status) || members.isEmpty()) return std::nullopt;
  ClassSet set;
  for (icu::UnicodeSetIterator member(members); member.nextRange();) {
    if (!member.isString()) {
      set.chars.add(member.getCodepoint(), member.getCodepointEnd());
      continue;
    }
    const icu::UnicodeString& text = member.getString();
    std::u32string& string = set.strings.emplace_back();
    for (int32_t i = 0; i < text.length(); i = text.moveIndex32(i, 1)) string.push_back(text.char32At(i));
  }
  std::ranges::sort(set.strings);
  return set;
}

// Calls `visit` with each character that canonicalizes like `c`. ICU's closure, by full case folding, is a superset.
template <typename Visit>
void for_each_case_variant(char32_t c, bool unicode, Visit visit) {
  if (!u_hasBinaryProperty(c, UCHAR_CASE_SENSITIVE)) return;
  icu::UnicodeSet related(c, c);
  related.closeOver(USET_CASE_INSENSITIVE).removeAllStrings();
  char32_t canonical = canonicalize(c, unicode);
  for (int32_t i = 0; i < related.size(); ++i) {
    char32_t variant = related.charAt(i);
    if (canonicalize(variant, unicode) == canonical) visit(variant);
  }
}

void close_wide_over_case(CharSet& set, bool unicode) {
  constexpr size_t kMaxWalkedBlindly = 16384;  // For more, it pays to have ICU list the characters that have variants.
  CharSet inside{{kMaxLatin1 + 1, unicode ? kLastCased : kMaxUnit}};
  CharSet outside = inside;
  inside.intersect(set);
  outside.subtract(set);
  auto count = [](const CharSet& side) {
    size_t total = 0;
    for (CharRange range : side.wide()) total += range.last - range.first + 1;
    return total;
  };
  // Being a variant is symmetric, so it is enough to walk the smaller side.
  bool walk_members = count(inside) <= count(outside);
  CharSet& walked = walk_members ? inside : outside;
  if (count(walked) > kMaxWalkedBlindly) walked.intersect(members_of(UCHAR_CASE_SENSITIVE, 1)->chars);
  for (CharRange range : walked.wide()) {
    for (char32_t c = range.first; c <= range.last; ++c) {
      for_each_case_variant(c, unicode, [&](char32_t variant) {
        if (walk_members) {
          set.add(variant);
        } else if (set.contains(variant)) {
          set.add(c);
        }
      });
    }
  }
}

void close_latin1_over_case(CharSet& set) {
  for (auto [word, capitals] : {std::pair{1, kAsciiCapitals}, std::pair{3, kAccentedCapitals}}) {
    uint64_t bits = set.latin1()[word];
    for (uint64_t lone = (bits ^ bits >> 32) & capitals; lone != 0; lone &= lone - 1) {
      char32_t capital = word * 64 + __builtin_ctzll(lone);
      set.add(capital);
      set.add(capital + 32);
    }
  }
}

// ICU matches names loosely, so look for the exact spelling among the aliases of what it found.
template <typename Alias>
bool is_spelled(const std::string& name, Alias alias) {
  for (int choice = U_SHORT_PROPERTY_NAME;; ++choice) {
    const char* spelling = alias(static_cast<UPropertyNameChoice>(choice));
    if (spelling == nullptr && choice > U_SHORT_PROPERTY_NAME) return false;
    if (spelling != nullptr && name == spelling) return true;
  }
}

std::optional<ClassSet> look_up_value(UProperty property, const std::string& name) {
  UProperty names = property == UCHAR_SCRIPT_EXTENSIONS ? UCHAR_SCRIPT : property;
  int32_t value = u_getPropertyValueEnum(names, name.c_str());
  if (value == UCHAR_INVALID_CODE) return std::nullopt;
  if (!is_spelled(name, [&](auto choice) { return u_getPropertyValueName(names, value, choice); })) return std::nullopt;
  return members_of(property, value);
}

std::optional<ClassSet> look_up_binary(const std::string& name) {
  if (name == "Any") return ClassSet{{{0, kMaxCodePoint}}, {}, false};
  if (name == "ASCII") return ClassSet{{{0, 0x7F}}, {}, false};
  if (name == "Assigned") return members_of(UCHAR_GENERAL_CATEGORY_MASK, ~U_GC_CN_MASK);
  UProperty property = u_getPropertyEnum(name.c_str());
  bool of_strings = property >= UCHAR_BASIC_EMOJI && property <= UCHAR_RGI_EMOJI;
  if (!of_strings && std::ranges::count(kBinaryProperties, property) == 0) return std::nullopt;
  if (!is_spelled(name, [&](auto choice) { return u_getPropertyName(property, choice); })) return std::nullopt;
  std::optional<ClassSet> set = members_of(property, 1);
  if (set) set->may_have_strings = of_strings;
  return set;
}

}  // namespace

char32_t canonicalize(char32_t c, bool unicode) {
  if (c <= kMaxLatin1) {
    if (c == 0xB5) return unicode ? 0x3BC : 0x39C;
    if (c == 0xFF) return unicode ? 0xFF : 0x178;
    char32_t lower = c | 0x20;
    bool letter = (lower >= 'a' && lower <= 'z') || (lower >= 0xE0 && lower != 0xF7 && lower != 0xFF);
    if (!letter) return c;
    return unicode ? lower : lower - 0x20;
  }
  if (unicode) return u_foldCase(c, U_FOLD_CASE_DEFAULT);
  if (c > kMaxUnit) return c;
  auto unit = static_cast<char16_t>(c);
  char16_t upper[4];
  UErrorCode status = U_ZERO_ERROR;
  int32_t length = u_strToUpper(upper, std::size(upper), &unit, 1, "", &status);
  return length == 1 && upper[0] >= 0x80 ? upper[0] : c;
}

void close_over_case(CharSet& set, bool unicode) {
  if (!set.wide().empty()) close_wide_over_case(set, unicode);
  for (CaseLink link : kCaseLinks) {
    if ((unicode || !link.needs_unicode) && set.contains(link.wide)) set.add(link.latin1);
  }
  close_latin1_over_case(set);
  for (CaseLink link : kCaseLinks) {
    if ((unicode || !link.needs_unicode) && set.contains(link.latin1)) set.add(link.wide);
  }
}

bool is_identifier_start(char32_t c) {
  if (c < 0x80) return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '$' || c == '_';
  return u_hasBinaryProperty(c, UCHAR_ID_START) != 0;
}

bool is_identifier_part(char32_t c) {
  if (c < 0x80) return is_identifier_start(c) || (c >= '0' && c <= '9');
  return c == 0x200C || c == 0x200D || u_hasBinaryProperty(c, UCHAR_ID_CONTINUE) != 0;
}

std::optional<ClassSet> look_up_property(const std::string& name, const std::string& value) {
  if (name == "General_Category" || name == "gc") return look_up_value(UCHAR_GENERAL_CATEGORY_MASK, value);
  if (name == "Script" || name == "sc") return look_up_value(UCHAR_SCRIPT, value);
  if (name == "Script_Extensions" || name == "scx") return look_up_value(UCHAR_SCRIPT_EXTENSIONS, value);
  if (!name.empty()) return std::nullopt;
  std::optional<ClassSet> category = look_up_value(UCHAR_GENERAL_CATEGORY_MASK, value);
  return category ? std::move(category) : look_up_binary(value);
}

}  // namespace retrace::regexp
