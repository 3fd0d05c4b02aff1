#include "builtins/string_unicode.h"

#include <unicode/ucol.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "runtime/characters.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

bool is_ascii(StringView text) {
  return text.visit([](auto characters) { return retrace::is_ascii(characters); });
}

// With the data linked in, ICU fails only for want of memory.
void check(UErrorCode status) {
  if (U_FAILURE(status)) fatal(u_errorName(status), __FILE_NAME__, __LINE__);
}

// `transform` is an ICU function of the usual kind, which tells the length that it needs if there is too little room.
template <typename Transform>
Result<String*> transform_utf16(Vm& vm, StringView text, Transform transform) {
  std::u16string source = text.to_utf16();
  std::u16string result;
  UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
  auto length = static_cast<int32_t>(source.size());
  while (status == U_BUFFER_OVERFLOW_ERROR) {
    result.resize(length);
    status = U_ZERO_ERROR;
    length = transform(result.data(), length, source.data(), static_cast<int32_t>(source.size()), &status);
    if (length > static_cast<int32_t>(String::kMaxLength)) status = U_INDEX_OUTOFBOUNDS_ERROR;
  }
  if (U_FAILURE(status)) return vm.range_error("Invalid string length");
  return String::create(vm, std::span<const char16_t>(result).first(length));
}

template <typename Char>
String* convert_ascii_case(Vm& vm, String* text, std::span<const Char> source, LetterCase target) {
  uint8_t first = target == LetterCase::Lower ? 'A' : 'a';
  auto changes = [first](Char unit) { return static_cast<uint8_t>(unit - first) < 26; };
  if (std::ranges::none_of(source, changes)) return text;
  if (source.size() == 1) return single_character_string(static_cast<Latin1>(source[0] ^ 0x20));
  Latin1* characters = nullptr;
  String* result = String::allocate(vm, text->length(), characters);
  for (Char unit : source) *characters++ = static_cast<Latin1>(unit ^ (changes(unit) ? 0x20 : 0));
  return result;
}

// The primary weights of the root collation. Zero stands for a character that it ignores.
constexpr auto kAsciiWeights = [] {
  constexpr std::string_view kOrder =
      "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";
  std::array<uint8_t, 128> weights{};
  for (size_t index = 0; index < kOrder.size(); ++index) weights[kOrder[index]] = static_cast<uint8_t>(index + 1);
  for (char letter = 'A'; letter <= 'Z'; ++letter) weights[letter] = weights[letter | 0x20];
  return weights;
}();

int sign_of(int difference) { return std::clamp(difference, -1, 1); }

// Letters count first, then their case, with lower case in front. Gives up at any other character that matters.
std::optional<int> collate_ascii(StringView left, StringView right) {
  constexpr int kEnd = -1;
  auto weight = [](StringView text, uint32_t index) -> int {
    return index == text.length() ? kEnd : text[index] < kAsciiWeights.size() ? kAsciiWeights[text[index]] : 0;
  };
  int by_case = 0;
  for (uint32_t index = 0;; ++index) {
    int left_weight = weight(left, index);
    int right_weight = weight(right, index);
    if (left_weight == 0 || right_weight == 0) return std::nullopt;
    if (left_weight != right_weight) return sign_of(left_weight - right_weight);
    if (left_weight == kEnd) return by_case;
    if (by_case == 0) by_case = sign_of(right[index] - left[index]);
  }
}

const UCollator* open_collator() {
  UErrorCode status = U_ZERO_ERROR;
  UCollator* collator = ucol_open("", &status);
  ucol_setAttribute(collator, UCOL_NORMALIZATION_MODE, UCOL_ON, &status);
  check(status);
  return collator;
}

}  // namespace

Result<String*> convert_case(Vm& vm, String* text, LetterCase target) {
  StringView view = text->view(vm);
  if (is_ascii(view)) return view.visit([&](auto source) { return convert_ascii_case(vm, text, source, target); });
  return transform_utf16(
      vm, view, [target](UChar* result, int32_t room, const UChar* source, int32_t length, UErrorCode* status) {
        return (target == LetterCase::Lower ? u_strToLower : u_strToUpper)(result, room, source, length, "", status);
      });
}

Result<String*> normalize(Vm& vm, String* text, NormalForm form) {
  StringView view = text->view(vm);
  if (is_ascii(view) || (form == NormalForm::Nfc && !view.is_wide())) return text;
  constexpr std::array kInstances{unorm2_getNFCInstance, unorm2_getNFDInstance, unorm2_getNFKCInstance,
                                  unorm2_getNFKDInstance};
  UErrorCode load_status = U_ZERO_ERROR;
  const UNormalizer2* normalizer = kInstances[static_cast<size_t>(form)](&load_status);
  check(load_status);
  return transform_utf16(
      vm, view, [normalizer](UChar* result, int32_t room, const UChar* source, int32_t length, UErrorCode* status) {
        return unorm2_normalize(normalizer, source, length, result, room, status);
      });
}

int collate(StringView left, StringView right) {
  if (std::optional<int> order = collate_ascii(left, right)) return *order;
  static const UCollator* const kCollator = open_collator();  // Comparing does not change it, so threads may share it.
  return ucol_strcoll(kCollator, left.to_utf16().data(), static_cast<int32_t>(left.length()), right.to_utf16().data(),
                      static_cast<int32_t>(right.length()));
}

}  // namespace retrace
