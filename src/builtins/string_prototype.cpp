// https://tc39.es/ecma262/#sec-properties-of-the-string-prototype-object, less the methods that take a pattern.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "builtins/intl/intl.h"
#include "builtins/primitive_wrapper.h"
#include "builtins/regexp_object.h"
#include "builtins/spec.h"
#include "builtins/string_iterator.h"
#include "builtins/string_patterns.h"
#include "builtins/string_receiver.h"
#include "builtins/string_unicode.h"
#include "runtime/characters.h"
#include "runtime/number_parsing.h"
#include "runtime/string_search.h"

namespace retrace {

namespace {

constexpr Entry kThisString = this_primitive<CellKind::StringObject, &Value::is_string>;

// ToIntegerOrInfinity, saturated: no string is long enough to tell the difference.
[[gnu::always_inline]] inline Result<int32_t> to_position(Vm& vm, Value value, int32_t fallback = 0) {
  if (value.is_int32()) [[likely]]
    return value.as_int32();
  if (value.is_undefined()) return fallback;
  return static_cast<int32_t>(std::clamp<double>(TRY(to_integer_or_infinity(vm, value)), INT32_MIN, INT32_MAX));
}

uint32_t clamp_to(const String* text, int32_t position) {
  return std::min<uint32_t>(std::max(position, 0), text->length());
}

// A negative position counts from the end.
int32_t relative_to(const String* text, int32_t position) {
  return position < 0 ? position + static_cast<int32_t>(text->length()) : position;
}

// https://tc39.es/ecma262/#sec-string.prototype.at
Result<Value> string_at(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  auto index = static_cast<uint32_t>(relative_to(text, TRY(to_position(vm, call[0]))));
  return index < text->length() ? Value(String::from_code_unit(vm, text->view(vm)[index])) : Value::undefined();
}

// https://tc39.es/ecma262/#sec-string.prototype.charat
Result<Value> string_char_at(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  auto index = static_cast<uint32_t>(TRY(to_position(vm, call[0])));
  return index < text->length() ? String::from_code_unit(vm, text->view(vm)[index]) : String::empty_string();
}

// https://tc39.es/ecma262/#sec-string.prototype.charcodeat
Result<Value> string_char_code_at(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  auto index = static_cast<uint32_t>(TRY(to_position(vm, call[0])));
  return index < text->length() ? Value::int32(text->view(vm)[index]) : Value::number(NAN);
}

// https://tc39.es/ecma262/#sec-string.prototype.codepointat
Result<Value> string_code_point_at(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  auto index = static_cast<uint32_t>(TRY(to_position(vm, call[0])));
  return index < text->length() ? Value::integer(code_point_at(text->view(vm), index)) : Value::undefined();
}

// https://tc39.es/ecma262/#sec-string.prototype.concat
Result<Value> string_concat(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  for (Value argument : call.arguments()) text = TRY(String::concat(vm, text, TRY(to_string(vm, argument))));
  return text;
}

Result<StringView> to_plain_pattern(Vm& vm, Value value) {
  if (value.is_object() && TRY(is_regexp(vm, value)))
    return vm.type_error("The text to search for must not be a regular expression");
  return TRY(to_string(vm, value))->view(vm);
}

// https://tc39.es/ecma262/#sec-string.prototype.startswith
Result<Value> string_starts_with(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  StringView pattern = TRY(to_plain_pattern(vm, call[0]));
  uint32_t start = clamp_to(text, TRY(to_position(vm, call[1])));
  return Value::boolean(pattern.length() <= text->length() - start &&
                        text->view(vm).substring(start, pattern.length()) == pattern);
}

// https://tc39.es/ecma262/#sec-string.prototype.endswith
Result<Value> string_ends_with(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  StringView pattern = TRY(to_plain_pattern(vm, call[0]));
  uint32_t end = clamp_to(text, TRY(to_position(vm, call[1], INT32_MAX)));
  return Value::boolean(pattern.length() <= end &&
                        text->view(vm).substring(end - pattern.length(), pattern.length()) == pattern);
}

// https://tc39.es/ecma262/#sec-string.prototype.includes
Result<Value> string_includes(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  StringView pattern = TRY(to_plain_pattern(vm, call[0]));
  uint32_t start = clamp_to(text, TRY(to_position(vm, call[1])));
  return Value::boolean(find_substring(text->view(vm), pattern, start) != kNotFound);
}

// https://tc39.es/ecma262/#sec-string.prototype.indexof
Result<Value> string_index_of(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  String* pattern = TRY(to_string(vm, call[0]));
  uint32_t start = clamp_to(text, TRY(to_position(vm, call[1])));
  return Value::int32(find_substring(text->view(vm), pattern->view(vm), start));
}

// https://tc39.es/ecma262/#sec-string.prototype.lastindexof
Result<Value> string_last_index_of(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  String* pattern = TRY(to_string(vm, call[0]));
  double position = TRY(to_number(vm, call[1]));
  uint32_t start = position < text->length() ? static_cast<uint32_t>(std::max(position, 0.0)) : text->length();
  return Value::int32(find_last_substring(text->view(vm), pattern->view(vm), start));
}

// https://tc39.es/ecma262/#sec-string.prototype.slice
Result<Value> string_slice(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  uint32_t start = clamp_to(text, relative_to(text, TRY(to_position(vm, call[0]))));
  uint32_t end = clamp_to(text, relative_to(text, TRY(to_position(vm, call[1], INT32_MAX))));
  return String::substring(vm, text, start, std::max(start, end) - start);
}

// https://tc39.es/ecma262/#sec-string.prototype.substring
Result<Value> string_substring(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  uint32_t start = clamp_to(text, TRY(to_position(vm, call[0])));
  uint32_t end = clamp_to(text, TRY(to_position(vm, call[1], INT32_MAX)));
  if (end < start) std::swap(start, end);
  return String::substring(vm, text, start, end - start);
}

// https://tc39.es/ecma262/#sec-string.prototype.substr
Result<Value> string_substr(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  uint32_t start = clamp_to(text, relative_to(text, TRY(to_position(vm, call[0]))));
  uint32_t length = clamp_to(text, TRY(to_position(vm, call[1], INT32_MAX)));
  return String::substring(vm, text, start, std::min(length, text->length() - start));
}

template <typename Char>
String* fill(Vm& vm, std::span<const Char> pattern, uint32_t length) {
  Char* characters = nullptr;
  String* result = String::allocate(vm, length, characters);
  copy_bytes(characters, pattern.data(), pattern.size_bytes());
  for (size_t done = pattern.size(); done < length; done *= 2) {
    copy_bytes(characters + done, characters, std::min(done, length - done) * sizeof(Char));
  }
  return result;
}

// The first `length` characters of the pattern, repeated without end.
Result<String*> cycle(Vm& vm, String* pattern, double length) {
  if (length <= pattern->length()) return String::substring(vm, pattern, 0, static_cast<uint32_t>(length));
  if (length > String::kMaxLength || !vm.can_allocate(static_cast<size_t>(length) * (pattern->is_wide() ? 2 : 1))) {
    return vm.range_error("Invalid string length");
  }
  return pattern->view(vm).visit([&](auto characters) { return fill(vm, characters, static_cast<uint32_t>(length)); });
}

// https://tc39.es/ecma262/#sec-string.prototype.repeat
Result<Value> string_repeat(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  double count = TRY(to_integer_or_infinity(vm, call[0]));
  if (count < 0 || std::isinf(count)) return vm.range_error("Invalid count value: {}", count);
  return cycle(vm, text, count * text->length());
}

enum class Side : uint8_t { Start, End, Both };

// https://tc39.es/ecma262/#sec-stringpaddingbuiltinsimpl
template <Side kSide>
Result<Value> string_pad(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  double missing = TRY(to_integer_or_infinity(vm, call[0])) - text->length();
  if (missing <= 0) return text;
  String* filler = call[1].is_undefined() ? single_character_string(' ') : TRY(to_string(vm, call[1]));
  if (filler->empty()) return text;
  String* padding = TRY(cycle(vm, filler, missing));
  return kSide == Side::Start ? String::concat(vm, padding, text) : String::concat(vm, text, padding);
}

// https://tc39.es/ecma262/#sec-trimstring
template <Side kSide>
Result<Value> string_trim(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  StringView rest = kSide == Side::End ? text->view(vm) : trim_start(text->view(vm));
  uint32_t length = kSide == Side::Start ? rest.length() : trim_end(rest).length();
  return String::substring(vm, text, text->length() - rest.length(), length);
}

// https://tc39.es/ecma262/#sec-string.prototype.tolowercase and toUpperCase.
template <LetterCase kTarget>
Result<Value> string_to_case(Vm& vm, const Call& call) {
  return convert_case(vm, TRY(receiver_to_string(vm, call)), kTarget);
}

// https://tc39.es/ecma402/#sec-transform-case
template <LetterCase kTarget>
Result<Value> string_to_locale_case(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  return convert_case(vm, text, kTarget, TRY(intl::language_for_case(vm, call[0])));
}

// https://tc39.es/ecma402/#sup-String.prototype.localeCompare
Result<Value> string_locale_compare(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  String* other = TRY(to_string(vm, call[0]));
  return intl::compare_strings(vm, text, other, call[1], call[2]);
}

// https://tc39.es/ecma262/#sec-string.prototype.normalize
Result<Value> string_normalize(Vm& vm, const Call& call) {
  static constexpr StringView kForms[]{"NFC", "NFD", "NFKC", "NFKD"};
  String* text = TRY(receiver_to_string(vm, call));
  StringView name = call[0].is_undefined() ? kForms[0] : TRY(to_string(vm, call[0]))->view(vm);
  const StringView* form = std::ranges::find(kForms, name);
  if (form == std::end(kForms)) return vm.range_error("The normalization form should be one of NFC, NFD, NFKC, NFKD");
  return normalize(vm, text, static_cast<NormalForm>(form - kForms));
}

// The text's length if there is none from `index` on.
uint32_t find_lone_surrogate(StringView text, uint32_t index) {
  while (text.is_wide() && index < text.length()) {
    char32_t code_point = code_point_at(text, index);
    if (is_surrogate(code_point)) return index;
    index += utf16_length(code_point);
  }
  return text.length();
}

// https://tc39.es/ecma262/#sec-string.prototype.iswellformed
Result<Value> string_is_well_formed(Vm& vm, const Call& call) {
  StringView text = TRY(receiver_to_string(vm, call))->view(vm);
  return Value::boolean(find_lone_surrogate(text, 0) == text.length());
}

// https://tc39.es/ecma262/#sec-string.prototype.towellformed
Result<Value> string_to_well_formed(Vm& vm, const Call& call) {
  String* text = TRY(receiver_to_string(vm, call));
  StringView view = text->view(vm);
  uint32_t index = find_lone_surrogate(view, 0);
  if (index == view.length()) return text;
  char16_t* characters = nullptr;
  String* result = String::allocate(vm, view.length(), characters);
  view.copy_to(characters);
  for (; index < view.length(); index = find_lone_surrogate(view, index + 1)) characters[index] = 0xfffd;
  return result;
}

// https://tc39.es/ecma262/#sec-string.prototype-%symbol.iterator%
Result<Value> string_iterator(Vm& vm, const Call& call) {
  return StringIterator::create(vm, TRY(receiver_to_string(vm, call)));
}

// https://tc39.es/ecma262/#sec-createhtml
Result<Value> create_html(Vm& vm, const Call& call, StringView tag, StringView attribute) {
  String* text = TRY(receiver_to_string(vm, call));
  StringBuilder builder(vm);
  auto append = [&builder](auto... parts) { (builder.append(parts), ...); };
  append(u'<', tag);
  if (!attribute.empty()) {
    StringView value = TRY(to_string(vm, call[0]))->view(vm);
    append(u' ', attribute, "=\"");
    for (uint32_t index = 0; index < value.length(); ++index)
      value[index] == '"' ? append("&quot;") : append(value[index]);
    append(u'"');
  }
  append(u'>', text, "</", tag, u'>');
  return builder.finish();
}

struct HtmlMethod {
  const char *name, *tag, *attribute = "";
};

constexpr HtmlMethod kHtmlMethods[]{
    {"anchor", "a", "name"},
    {"big", "big"},
    {"blink", "blink"},
    {"bold", "b"},
    {"fixed", "tt"},
    {"fontcolor", "font", "color"},
    {"fontsize", "font", "size"},
    {"italics", "i"},
    {"link", "a", "href"},
    {"small", "small"},
    {"strike", "strike"},
    {"sub", "sub"},
    {"sup", "sup"},
};

template <size_t kIndex>
constexpr PropertySpec html_method() {
  Entry entry = [](Vm& vm, const Call& call) {
    return create_html(vm, call, kHtmlMethods[kIndex].tag, kHtmlMethods[kIndex].attribute);
  };
  return method(kHtmlMethods[kIndex].name, entry, *kHtmlMethods[kIndex].attribute != '\0' ? 1 : 0);
}

Object* create_prototype(Vm& vm, Object* parent) { return PrimitiveObject::create(vm, String::empty_string(), parent); }

template <size_t... kHtmlIndex>
constexpr auto list_methods(std::index_sequence<kHtmlIndex...>) {
  return std::array{
      method("at", string_at, 1),
      method("charAt", string_char_at, 1, NativeId::StringCharAt),
      method("charCodeAt", string_char_code_at, 1, NativeId::StringCharCodeAt),
      method("codePointAt", string_code_point_at, 1, NativeId::StringCodePointAt),
      method("concat", string_concat, 1),
      method("endsWith", string_ends_with, 1),
      method("includes", string_includes, 1),
      method("indexOf", string_index_of, 1),
      method("isWellFormed", string_is_well_formed, 0),
      method("lastIndexOf", string_last_index_of, 1),
      method("localeCompare", string_locale_compare, 1),
      method("normalize", string_normalize, 0),
      method("padEnd", string_pad<Side::End>, 1),
      method("padStart", string_pad<Side::Start>, 1),
      method("repeat", string_repeat, 1),
      method("slice", string_slice, 2),
      method("startsWith", string_starts_with, 1),
      method("substr", string_substr, 2),
      method("substring", string_substring, 2),
      method("toLocaleLowerCase", string_to_locale_case<LetterCase::Lower>, 0),
      method("toLocaleUpperCase", string_to_locale_case<LetterCase::Upper>, 0),
      method("toLowerCase", string_to_case<LetterCase::Lower>, 0),
      method("toString", kThisString, 0),
      method("toUpperCase", string_to_case<LetterCase::Upper>, 0),
      method("toWellFormed", string_to_well_formed, 0),
      method("trim", string_trim<Side::Both>, 0),
      method("trimEnd", string_trim<Side::End>, 0),
      method("trimStart", string_trim<Side::Start>, 0),
      alias("trimLeft", "trimStart"),
      alias("trimRight", "trimEnd"),
      method("valueOf", kThisString, 0),
      method(WellKnown::iterator, string_iterator, 0),
      html_method<kHtmlIndex>()...,
  };
}

constexpr auto kMethods = list_methods(std::make_index_sequence<std::size(kHtmlMethods)>());

}  // namespace

constinit const ObjectSpec kStringPrototypeSpec{
    .properties = kMethods, .more_properties = kStringPatternMethods, .create = create_prototype};

}  // namespace retrace
