// https://tc39.es/ecma262/#sec-additional-properties-of-the-uint8array-constructor: base64 and hex.
#include <array>
#include <initializer_list>
#include <string_view>

#include "base/binary_text.h"
#include "builtins/typed_array.h"
#include "runtime/array_buffer.h"
#include "runtime/characters.h"

namespace retrace {

namespace {

enum class LastChunk : uint8_t { Loose, Strict, StopBeforePartial };

constexpr uint8_t kNotADigit = 64;
constexpr auto kDigitValues = [] {
  std::array<std::array<uint8_t, 128>, std::size(kAlphabets)> tables{};
  for (size_t alphabet = 0; alphabet < tables.size(); ++alphabet) {
    tables[alphabet].fill(kNotADigit);
    for (uint8_t value = 0; value < 64; ++value) tables[alphabet][kAlphabets[alphabet][value]] = value;
  }
  return tables;
}();

// How far decoding got. What came before an error is written all the same.
struct Decoded {
  size_t read = 0, written = 0;
  bool is_malformed = false;
};

// https://tc39.es/ecma262/#sec-frombase64
class Base64Decoder {
 public:
  Base64Decoder(StringView text, Alphabet alphabet, LastChunk last_chunk, std::span<uint8_t> output)
      : text_(text), values_(kDigitValues[static_cast<size_t>(alphabet)]), output_(output), last_chunk_(last_chunk) {}

  Decoded run() {
    result_.is_malformed = !output_.empty() && !decode();
    return result_;
  }

 private:
  bool decode() {
    while (skip_whitespace()) {
      char16_t unit = text_[index_++];
      if (unit == '=') return decode_padding();
      if (unit >= values_.size() || values_[unit] == kNotADigit) return false;
      if (digit_count_ > output_.size() - result_.written) return true;  // This digit would end a byte too many.
      chunk_ = chunk_ << 6 | values_[unit];
      if (++digit_count_ < 4) continue;
      write_chunk();
      if (result_.written == output_.size()) return true;
    }
    if (digit_count_ > 0 && last_chunk_ == LastChunk::StopBeforePartial) return true;
    if (digit_count_ == 1 || (digit_count_ > 0 && last_chunk_ == LastChunk::Strict)) return false;
    write_chunk();
    return true;
  }

  bool decode_padding() {
    if (digit_count_ < 2) return false;
    if (digit_count_ == 2) {
      if (!skip_whitespace()) return last_chunk_ == LastChunk::StopBeforePartial;
      if (text_[index_] == '=') ++index_;
    }
    uint32_t spare_bits = chunk_ & (digit_count_ == 2 ? 0xf : 0x3);
    if (skip_whitespace() || (last_chunk_ == LastChunk::Strict && spare_bits != 0)) return false;
    write_chunk();
    return true;
  }

  // False at the end of the text.
  bool skip_whitespace() {
    auto is_space = [](char16_t unit) {
      return unit <= ' ' && (unit == ' ' || unit == '\t' || unit == '\n' || unit == '\f' || unit == '\r');
    };
    while (index_ < text_.length() && is_space(text_[index_])) ++index_;
    return index_ < text_.length();
  }

  void write_chunk() {
    for (size_t bits = 6 * digit_count_; bits >= 8; bits -= 8) {
      output_[result_.written++] = static_cast<uint8_t>(chunk_ >> (bits - 8));
    }
    chunk_ = digit_count_ = 0;
    result_.read = index_;
  }

  StringView text_;
  const std::array<uint8_t, 128>& values_;
  std::span<uint8_t> output_;
  LastChunk last_chunk_;
  uint32_t index_ = 0, chunk_ = 0, digit_count_ = 0;
  Decoded result_;
};

// https://tc39.es/ecma262/#sec-fromhex
Decoded decode_hex(StringView text, std::span<uint8_t> output) {
  Decoded result{.is_malformed = text.length() % 2 != 0};
  while (!result.is_malformed && result.read < text.length() && result.written < output.size()) {
    int high = digit_value(text[result.read]), low = digit_value(text[result.read + 1]);
    result.is_malformed = high >= 16 || low >= 16;
    if (result.is_malformed) break;
    output[result.written++] = static_cast<uint8_t>(high << 4 | low);
    result.read += 2;
  }
  return result;
}

Result<TypedArray*> uint8_receiver(Vm& vm, const Call& call) {
  TypedArray* array = TRY(receiver_as<TypedArray>(vm, call));
  if (array->type != ElementType::Uint8) return incompatible_receiver(vm, call);
  return array;
}

Result<StringView> require_string(Vm& vm, Value value) {
  if (!value.is_string()) return vm.type_error("{} is not a string", value);
  return value.as_string()->view(vm);
}

Result<Value> read_option(Vm& vm, Value options, const char* name) {
  if (options.is_undefined()) return options;
  if (!options.is_object()) return vm.type_error("The options must be an object, not {}", options);
  return options.as_object()->get(vm, vm.key(name));
}

// The position of the option's value among the choices. The first is the default.
template <typename Choice>
Result<Choice> read_choice(Vm& vm, Value options, const char* name, std::initializer_list<const char*> choices) {
  Value value = TRY(read_option(vm, options, name));
  for (const char* const& choice : choices) {
    if (value.is_undefined() || (value.is_string() && value.as_string()->view(vm) == choice)) {
      return static_cast<Choice>(&choice - choices.begin());
    }
  }
  return vm.type_error("{} is not a valid {}", value, name);
}

Result<Alphabet> read_alphabet(Vm& vm, Value options) {
  return read_choice<Alphabet>(vm, options, "alphabet", {"base64", "base64url"});
}

Result<LastChunk> read_last_chunk(Vm& vm, Value options) {
  return read_choice<LastChunk>(vm, options, "lastChunkHandling", {"loose", "strict", "stop-before-partial"});
}

Result<void> require_well_formed(Vm& vm, Decoded decoded, const char* format) {
  if (!decoded.is_malformed) return {};
  return vm.syntax_error("The string is not valid {} from position {} on", format, static_cast<double>(decoded.read));
}

Result<Value> report_progress(Vm& vm, Decoded decoded, const char* format) {
  TRY(require_well_formed(vm, decoded, format));
  Object* result = Object::create(vm);
  result->put_own(vm, vm.key("read"), Value::integer(static_cast<int64_t>(decoded.read)));
  result->put_own(vm, vm.key("written"), Value::integer(static_cast<int64_t>(decoded.written)));
  return result;
}

// https://tc39.es/ecma262/#sec-uint8array.frombase64
Result<Value> uint8_array_from_base64(Vm& vm, const Call& call) {
  StringView text = TRY(require_string(vm, call[0]));
  Alphabet alphabet = TRY(read_alphabet(vm, call[1]));
  LastChunk last_chunk = TRY(read_last_chunk(vm, call[1]));
  // More room than can be filled, so that the decoder reads to the end.
  ArrayBuffer* buffer = TRY(ArrayBuffer::create(vm, text.length() / 4 * 3 + 3));
  Decoded decoded = Base64Decoder(text, alphabet, last_chunk, {buffer->data, buffer->byte_length}).run();
  TRY(require_well_formed(vm, decoded, "base64"));
  return create_view(vm, ElementType::Uint8, TRY(buffer->transfer(vm, decoded.written, std::nullopt)), 0, std::nullopt);
}

// https://tc39.es/ecma262/#sec-uint8array.fromhex
Result<Value> uint8_array_from_hex(Vm& vm, const Call& call) {
  StringView text = TRY(require_string(vm, call[0]));
  TypedArray* array = TRY(TypedArray::create(vm, ElementType::Uint8, text.length() / 2));
  TRY(require_well_formed(vm, decode_hex(text, array->bytes()), "hex"));
  return array;
}

// https://tc39.es/ecma262/#sec-uint8array.prototype.setfrombase64
Result<Value> uint8_array_set_from_base64(Vm& vm, const Call& call) {
  TypedArray* array = TRY(uint8_receiver(vm, call));
  StringView text = TRY(require_string(vm, call[0]));
  Alphabet alphabet = TRY(read_alphabet(vm, call[1]));
  LastChunk last_chunk = TRY(read_last_chunk(vm, call[1]));
  TRY(array->require_in_bounds(vm));
  return report_progress(vm, Base64Decoder(text, alphabet, last_chunk, array->bytes()).run(), "base64");
}

// https://tc39.es/ecma262/#sec-uint8array.prototype.setfromhex
Result<Value> uint8_array_set_from_hex(Vm& vm, const Call& call) {
  TypedArray* array = TRY(uint8_receiver(vm, call));
  StringView text = TRY(require_string(vm, call[0]));
  TRY(array->require_in_bounds(vm));
  return report_progress(vm, decode_hex(text, array->bytes()), "hex");
}

Result<String*> allocate_text(Vm& vm, size_t length, Latin1*& characters) {
  if (length > String::kMaxLength) return vm.range_error("Invalid string length");
  return length == 0 ? String::empty_string() : String::allocate(vm, static_cast<uint32_t>(length), characters);
}

// https://tc39.es/ecma262/#sec-uint8array.prototype.tobase64
Result<Value> uint8_array_to_base64(Vm& vm, const Call& call) {
  const TypedArray* array = TRY(uint8_receiver(vm, call));
  Alphabet alphabet = TRY(read_alphabet(vm, call[0]));
  bool pads = !to_boolean(TRY(read_option(vm, call[0], "omitPadding")));
  TRY(array->require_in_bounds(vm));

  Latin1* out = nullptr;
  String* text = TRY(allocate_text(vm, base64_length(array->length, pads), out));
  write_base64(array->bytes(), alphabet, pads, out);
  return text;
}

// https://tc39.es/ecma262/#sec-uint8array.prototype.tohex
Result<Value> uint8_array_to_hex(Vm& vm, const Call& call) {
  const TypedArray* array = TRY(uint8_receiver(vm, call));
  TRY(array->require_in_bounds(vm));
  Latin1* out = nullptr;
  String* text = TRY(allocate_text(vm, array->length * 2, out));
  write_hex(array->bytes(), out);
  return text;
}

}  // namespace

constexpr PropertySpec kUint8ArrayFunctions[]{
    method("fromBase64", uint8_array_from_base64, 1),
    method("fromHex", uint8_array_from_hex, 1),
};

constexpr PropertySpec kUint8ArrayMethods[]{
    method("setFromBase64", uint8_array_set_from_base64, 1),
    method("setFromHex", uint8_array_set_from_hex, 1),
    method("toBase64", uint8_array_to_base64, 0),
    method("toHex", uint8_array_to_hex, 0),
};

}  // namespace retrace
