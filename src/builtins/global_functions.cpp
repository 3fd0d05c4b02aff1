// https://tc39.es/ecma262/#sec-function-properties-of-the-global-object, less eval.
#include <unicode/utf8.h>

#include <array>
#include <cmath>

#include "builtins/spec.h"
#include "runtime/characters.h"
#include "runtime/number_parsing.h"

namespace retrace {

namespace {

// https://tc39.es/ecma262/#sec-isfinite-number
Result<Value> global_is_finite(Vm& vm, const Call& call) {
  return Value::boolean(std::isfinite(TRY(to_number(vm, call[0]))));
}

// https://tc39.es/ecma262/#sec-isnan-number
Result<Value> global_is_nan(Vm& vm, const Call& call) {
  return Value::boolean(std::isnan(TRY(to_number(vm, call[0]))));
}

// https://tc39.es/ecma262/#sec-parsefloat-string
Result<Value> global_parse_float(Vm& vm, const Call& call) {
  if (call[0].is_number() && call[0].as_number() != 0) return call[0];
  return Value::number(parse_decimal(trim_start(TRY(to_string(vm, call[0]))->view(vm))).value);
}

// https://tc39.es/ecma262/#sec-parseint-string-radix
Result<Value> global_parse_int(Vm& vm, const Call& call) {
  if (call[0].is_number() && (call[1].is_undefined() || call[1] == Value::int32(10))) {
    // Such a number is written without an exponent, and its sign survives truncation.
    double number = call[0].as_number();
    if (std::abs(number) >= 1e-6 && std::abs(number) < 0x1p53) return Value::number(std::trunc(number));
  }
  String* input = TRY(to_string(vm, call[0]));
  int32_t radix = call[1].is_undefined() ? 0 : TRY(to_int32(vm, call[1]));
  if (radix != 0 && (radix < 2 || radix > 36)) return Value::number(NAN);

  StringView text = trim_start(input->view(vm));
  auto at = [text](uint32_t index) -> char16_t { return index < text.length() ? text[index] : 0; };
  uint32_t start = at(0) == '-' || at(0) == '+' ? 1 : 0;
  if ((radix == 0 || radix == 16) && at(start) == '0' && (at(start + 1) | 0x20) == 'x') start += 2, radix = 16;
  double magnitude = parse_digits(text.substring(start, text.length() - start), radix == 0 ? 10 : radix).value;
  return Value::number(at(0) == '-' ? -magnitude : magnitude);
}

class AsciiSet {
 public:
  static constexpr AsciiSet alphanumeric_and(std::string_view members) {
    AsciiSet set(members);
    for (char32_t unit = 0; unit < 128; ++unit) set.bits_ |= __uint128_t{digit_value(unit) < 36} << unit;
    return set;
  }
  constexpr explicit AsciiSet(std::string_view members) {
    for (char member : members) bits_ |= __uint128_t{1} << member;
  }

  bool contains(char32_t unit) const { return unit < 128 && ((bits_ >> unit) & 1) != 0; }

 private:
  __uint128_t bits_ = 0;
};

constexpr AsciiSet kNothing("");
constexpr AsciiSet kReserved(";/?:@&=+$,#");
constexpr AsciiSet kPlainInComponent = AsciiSet::alphanumeric_and("_-.!~*'()");
constexpr AsciiSet kPlainInUri = AsciiSet::alphanumeric_and("_-.!~*'();/?:@&=+$,#");
constexpr AsciiSet kPlainInEscape = AsciiSet::alphanumeric_and("_@*+-./");

Thrown malformed_uri(Vm& vm) { return vm.raise(Intrinsic::URIErrorPrototype, "URI malformed", {}); }

void append_escape(StringBuilder& builder, char16_t unit) {
  builder.append(u'%');
  if (unit > 0xff) builder.append(u'u');
  for (int shift = unit > 0xff ? 12 : 4; shift >= 0; shift -= 4)
    builder.append(u"0123456789ABCDEF"[(unit >> shift) & 15]);
}

// Negative unless there are that many hexadecimal digits.
int32_t hex_at(StringView text, uint32_t start, uint32_t count) {
  if (start + count > text.length()) return -1;
  int32_t number = 0;
  for (uint32_t index = start; index < start + count; ++index) {
    int digit = digit_value(text[index]);
    if (digit >= 16) return -1;
    number = number * 16 + digit;
  }
  return number;
}

// https://tc39.es/ecma262/#sec-encode
template <const AsciiSet& kPlain>
Result<Value> global_encode(Vm& vm, const Call& call) {
  StringView text = TRY(to_string(vm, call[0]))->view(vm);
  StringBuilder builder(vm);
  for (uint32_t index = 0; index < text.length();) {
    char32_t code_point = code_point_at(text, index);
    index += utf16_length(code_point);
    if (kPlain.contains(code_point)) {
      builder.append(static_cast<char16_t>(code_point));
      continue;
    }
    if (is_surrogate(code_point)) return malformed_uri(vm);
    std::array<uint8_t, U8_MAX_LENGTH> bytes{};
    size_t count = 0;
    U8_APPEND_UNSAFE(bytes, count, code_point);
    for (uint8_t byte : std::span(bytes).first(count)) append_escape(builder, byte);
  }
  return builder.finish();
}

// The code point that the escapes at `index` spell in UTF-8, or a negative number. Moves past them.
UChar32 decode_escapes(StringView text, uint32_t& index) {
  std::array<uint8_t, U8_MAX_LENGTH> bytes{};
  int count = 0;
  do {
    int32_t byte = hex_at(text, index + 1, 2);
    if (byte < 0 || text[index] != '%') return -1;
    bytes[count++] = static_cast<uint8_t>(byte);
    index += 3;
  } while (count <= U8_COUNT_TRAIL_BYTES(bytes[0]));
  UChar32 code_point = 0;
  int position = 0;
  U8_NEXT(bytes, position, count, code_point);
  return code_point;
}

// https://tc39.es/ecma262/#sec-decode
template <const AsciiSet& kPreserved>
Result<Value> global_decode(Vm& vm, const Call& call) {
  StringView text = TRY(to_string(vm, call[0]))->view(vm);
  StringBuilder builder(vm);
  for (uint32_t index = 0; index < text.length();) {
    if (text[index] != '%') {
      builder.append(text[index++]);
      continue;
    }
    UChar32 code_point = decode_escapes(text, index);
    if (code_point < 0) return malformed_uri(vm);
    kPreserved.contains(code_point) ? builder.append(text.substring(index - 3, 3))
                                    : builder.append_code_point(code_point);
  }
  return builder.finish();
}

// https://tc39.es/ecma262/#sec-escape-string
Result<Value> global_escape(Vm& vm, const Call& call) {
  StringView text = TRY(to_string(vm, call[0]))->view(vm);
  StringBuilder builder(vm);
  for (uint32_t index = 0; index < text.length(); ++index) {
    kPlainInEscape.contains(text[index]) ? builder.append(text[index]) : append_escape(builder, text[index]);
  }
  return builder.finish();
}

// https://tc39.es/ecma262/#sec-unescape-string
Result<Value> global_unescape(Vm& vm, const Call& call) {
  StringView text = TRY(to_string(vm, call[0]))->view(vm);
  StringBuilder builder(vm);
  for (uint32_t index = 0; index < text.length(); ++index) {
    char16_t unit = text[index];
    if (unit == '%' && index + 1 < text.length()) {
      bool is_long = text[index + 1] == 'u';
      int32_t escaped = is_long ? hex_at(text, index + 2, 4) : hex_at(text, index + 1, 2);
      if (escaped >= 0) unit = static_cast<char16_t>(escaped), index += is_long ? 5 : 2;
    }
    builder.append(unit);
  }
  return builder.finish();
}

constexpr PropertySpec kFunctions[]{
    method("isFinite", global_is_finite, 1),
    method("isNaN", global_is_nan, 1),
    method("decodeURI", global_decode<kReserved>, 1),
    method("decodeURIComponent", global_decode<kNothing>, 1),
    method("encodeURI", global_encode<kPlainInUri>, 1),
    method("encodeURIComponent", global_encode<kPlainInComponent>, 1),
    method("escape", global_escape, 1),
    method("unescape", global_unescape, 1),
};

}  // namespace

constinit const std::span<const PropertySpec> kGlobalFunctions = kFunctions;
constinit const ObjectSpec kParseFloatSpec{.name = "parseFloat", .entry = global_parse_float, .length = 1};
constinit const ObjectSpec kParseIntSpec{.name = "parseInt", .entry = global_parse_int, .length = 2};

}  // namespace retrace
