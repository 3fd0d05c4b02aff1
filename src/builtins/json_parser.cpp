// An object's members are gathered first, so that it is allocated once, at its final size and shape.
//
// Documents repeat themselves, so the parser guesses each object's shape: the one that it last saw under the same key.
// While the guess holds, a key is compared with the source in place, and is neither scanned, hashed nor looked up.
#include <algorithm>
#include <array>
#include <bit>

#include "builtins/json.h"
#include "builtins/json_text.h"
#include "runtime/number_parsing.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

// Shared shapes of plain objects, whose keys are all Latin-1 names that need no escape.
struct ShapeGuesses : Record {
  // A place is a hash: of the key that an object is under, or of the key at which it parted from an earlier guess.
  Field<Shape*>& at(uint32_t place) { return shapes[place % shapes.size()]; }

  std::array<Field<Shape*>, 127> shapes;
};

bool is_guessable(Value key_word) {
  if (!key_word.is_string()) return false;
  StringView name = key_word.as_string()->flat_view();
  return !name.is_wide() && is_plain_json(name.latin1());
}

bool starts_with_keys(const Shape* shape, std::span<const Value> key_words) {
  if (shape == nullptr || shape->slot_count() < key_words.size()) return false;
  for (uint32_t slot = key_words.size(); slot-- > 0;) {
    if (shape->key_at(slot).word() != key_words[slot]) return false;
  }
  return true;
}

Object* create_with_shape(Vm& vm, const Shape* shape, std::span<const Value> values) {
  size_t inline_count = std::min<size_t>(values.size(), shape->inline_capacity());
  std::span<const Value> rest = values.subspan(inline_count);
  Bytes* overflow = nullptr;
  if (!rest.empty()) {
    overflow = Bytes::create(vm, (std::bit_ceil(std::max<size_t>(rest.size(), 3) + 1) - 1) * sizeof(Value));
    std::ranges::copy(rest, overflow->data<Value>());
  }
  Object* object = make_object(vm, shape);
  object->overflow_ = overflow;
  copy_bytes(object + 1, values.data(), inline_count * sizeof(Value));
  return object;
}

Object* create_with_keys(Vm& vm, std::span<const Value> key_words, std::span<const Value> values) {
  constexpr size_t kMaxShapedKeys = 128;
  auto count = static_cast<uint32_t>(values.size());
  bool is_table = count > kMaxShapedKeys;
  Object* object = Object::create(vm, vm.intrinsic(Intrinsic::ObjectPrototype),
                                  is_table ? 0 : std::min(count, Shape::kMaxInlineCapacity));
  if (is_table && key_words.back().is_string()) object->make_dictionary(vm, count);
  for (uint32_t index = 0; index < count; ++index)
    object->put_own(vm, PropertyKey::from_word(key_words[index]), values[index]);
  return object;
}

std::span<const Value> last(const RootedValues& stack, size_t count) {
  return std::span<const Value>(stack).last(count);
}

void pop(RootedValues& stack, size_t count) { stack.erase(stack.end() - static_cast<ptrdiff_t>(count), stack.end()); }

template <typename Char>
class JsonParser {
 public:
  JsonParser(Vm& vm, std::span<const Char> source, bool keeps_records)
      : vm_(vm),
        begin_(source.data()),
        at_(begin_),
        end_(begin_ + source.size()),
        keeps_records_(keeps_records),
        guesses_(vm.realm->state<ShapeGuesses>(vm, Realm::State::Json)) {}

  // The value, or its record.
  Result<Value> parse() {
    TRY(push_value(0));
    peek();
    if (at_ != end_) return unexpected();
    return keeps_records_ ? records_.back() : values_.back();
  }

 private:
  // Skips white space. Gives zero at the end.
  [[gnu::always_inline]] Char peek() {
    for (; at_ < end_; ++at_) {
      Char unit = *at_;
      if (unit > ' ' || (unit != ' ' && unit != '\n' && unit != '\r' && unit != '\t')) [[likely]]
        return unit;
    }
    return 0;
  }
  [[gnu::always_inline]] bool accept(Char token) { return peek() == token && (++at_, true); }
  Char current() const { return at_ < end_ ? *at_ : 0; }

  [[gnu::cold]] Thrown unexpected() {
    if (at_ == end_) return vm_.syntax_error("Unexpected end of JSON input");
    auto position = static_cast<double>(at_ - begin_);
    auto line = static_cast<double>(std::count(begin_, at_, '\n') + 1);
    std::reverse_iterator here(at_);
    auto column = static_cast<double>(std::find(here, std::reverse_iterator(begin_), '\n') - here + 1);
    std::string token = *at_ == 0xfeff ? "byte order mark"
                        : *at_ < ' '   ? "control character"
                                       : "token '" + StringView(std::span(at_, 1)).to_utf8() + "'";
    return vm_.syntax_error("Unexpected {} in JSON at position {} (line {} column {})", token, position, line, column);
  }

  [[gnu::always_inline]] Result<void> push_value(uint32_t place) {
    Char first = peek();
    const Char* start = at_;
    values_.push_back(TRY(parse_value(first, place)));
    if (keeps_records_) [[unlikely]]
      push_record(start);
    return {};
  }

  [[gnu::noinline]] void push_record(const Char* start) {
    auto* record = make_cell<JsonParseRecord>(vm_);
    record->value = values_.back();
    record->children = std::exchange(children_, nullptr);
    record->start = static_cast<size_t>(start - begin_);
    record->length = static_cast<size_t>(at_ - start);
    records_.push_back(record);
  }

  [[gnu::always_inline]] Result<Value> parse_value(Char first, uint32_t place) {
    switch (first) {
      case '"':
        return parse_string();
      case '{':
        return parse_object(place);
      case '[':
        return parse_array(place);
      case 't':
        return parse_word("true", Value::boolean(true));
      case 'f':
        return parse_word("false", Value::boolean(false));
      case 'n':
        return parse_word("null", Value::null());
      default:
        return parse_number();
    }
  }

  Result<Value> parse_word(std::string_view word, Value value) {
    for (unsigned char letter : word) {
      if (current() != letter) return unexpected();
      ++at_;
    }
    return value;
  }

  Result<void> skip_digits() {
    if (!is_digit(current())) return unexpected();
    at_ = std::find_if_not(at_, end_, is_digit);
    return {};
  }

  Result<Value> parse_number() {
    constexpr ptrdiff_t kMaxExactDigits = 15;
    const Char* start = at_;
    bool is_negative = current() == '-';
    const Char* digits = start + (is_negative ? 1 : 0);
    const Char* at = digits;
    uint64_t whole = 0;
    for (; at < end_ && is_digit(*at); ++at) whole = whole * 10 + (*at - '0');
    if (at == digits || (*digits == '0' && at > digits + 1)) {
      at_ = std::min(at, digits + 1);
      return unexpected();
    }
    at_ = at;
    if (current() != '.' && (current() | 0x20) != 'e' && at - digits <= kMaxExactDigits) {
      auto magnitude = static_cast<int64_t>(whole);
      return is_negative ? Value::number(-static_cast<double>(magnitude)) : Value::integer(magnitude);
    }
    if (current() == '.') {
      ++at_;
      TRY(skip_digits());
    }
    if ((current() | 0x20) == 'e') {
      ++at_;
      if (current() == '+' || current() == '-') ++at_;
      TRY(skip_digits());
    }
    return Value::number(parse_decimal(std::span(start, at_)).value);
  }

  // Moves past the opening quote and the characters that stand for themselves.
  [[gnu::always_inline]] StringView scan_plain_prefix() {
    const Char* start = at_ + 1;
    at_ = skip_plain_json(start, end_);
    return std::span(start, at_);
  }

  // A copy rather than a slice, which would keep the whole source alive.
  Result<String*> parse_string() {
    StringView plain = scan_plain_prefix();
    if (current() != '"') [[unlikely]]
      return parse_escaped_string(plain);
    ++at_;
    return String::create(vm_, plain);
  }

  [[gnu::noinline]] Result<String*> parse_escaped_string(StringView plain) {
    StringBuilder builder(vm_);
    builder.append(plain);
    while (current() == '\\') {
      ++at_;
      builder.append(TRY(parse_escape()));
      builder.append(scan_plain_prefix());
    }
    if (current() != '"') return unexpected();
    ++at_;
    return builder.finish();
  }

  // Stops at the escape's last character.
  Result<char16_t> parse_escape() {
    switch (current()) {
      case '"':
      case '\\':
      case '/':
        return *at_;
      case 'b':
        return u'\b';
      case 'f':
        return u'\f';
      case 'n':
        return u'\n';
      case 'r':
        return u'\r';
      case 't':
        return u'\t';
      case 'u':
        break;
      default:
        return unexpected();
    }
    int unit = 0;
    for (int count = 0; count < 4; ++count) {
      ++at_;
      if (digit_value(current()) >= 16) return unexpected();
      unit = unit * 16 + digit_value(*at_);
    }
    return static_cast<char16_t>(unit);
  }

  Result<PropertyKey> parse_key() {
    StringView plain = scan_plain_prefix();
    if (current() != '"') return PropertyKey::from_string(vm_, TRY(parse_escaped_string(plain)));
    std::optional<uint32_t> index = parse_array_index(std::span(at_ - plain.length(), at_));
    ++at_;
    return index ? PropertyKey::from_index(*index) : PropertyKey::from_word(vm_.intern(plain));
  }

  [[gnu::always_inline]] bool accept_key(const String* name) {
    std::span<const Latin1> wanted = name->flat_view().latin1();
    const Char* start = at_ + 1;
    if (static_cast<size_t>(end_ - start) <= wanted.size() || start[wanted.size()] != '"') return false;
    if (!std::equal(wanted.begin(), wanted.end(), start)) return false;
    at_ = start + wanted.size() + 1;
    return true;
  }

  [[gnu::noinline]] Result<Value> parse_object(uint32_t place) {
    TRY(vm_.check_stack());
    ++at_;
    if (accept('}')) return Object::create(vm_);
    Shape* guess = guesses_.at(place);
    uint32_t parting_place = place;
    uint32_t count = 0;
    do {
      if (peek() != '"') return unexpected();
      PropertyKey key = guess != nullptr && count < guess->slot_count() ? guess->key_at(count) : PropertyKey();
      if (key != PropertyKey() && accept_key(key.as_name())) [[likely]] {
        keys_.push_back(key.word());
      } else {
        key = TRY(parse_key());
        keys_.push_back(key.word());
        if (guess != nullptr || count == 0) {
          parting_place = key.hash() + count + 1;
          guess = guesses_.at(parting_place);
          if (!starts_with_keys(guess, last(keys_, count + 1))) guess = nullptr;
        }
      }
      if (!accept(':')) return unexpected();
      TRY(push_value(key.hash()));
      ++count;
    } while (accept(','));
    if (!accept('}')) return unexpected();

    if (guess != nullptr && guess->slot_count() != count) {
      parting_place = place + count;
      guess = guesses_.at(parting_place);
      if (!starts_with_keys(guess, last(keys_, count)) || guess->slot_count() != count) guess = nullptr;
    }
    if (keeps_records_) [[unlikely]]
      children_ = pop_object(records_, count, guess);
    Object* object = pop_object(values_, count, guess);
    if (guess == nullptr) learn(object->shape(vm_), count, place, parting_place);
    pop(keys_, count);
    return object;
  }

  Object* pop_object(RootedValues& stack, uint32_t count, const Shape* shape) {
    Object* object = shape != nullptr ? create_with_shape(vm_, shape, last(stack, count))
                                      : create_with_keys(vm_, last(keys_, count), last(stack, count));
    pop(stack, count);
    return object;
  }

  void learn(Shape* shape, uint32_t count, uint32_t place, uint32_t parting_place) {
    if (shape->is_dictionary() || shape->slot_count() != count ||
        !std::ranges::all_of(last(keys_, count), is_guessable))
      return;
    guesses_.at(place).set(vm_, &guesses_, shape);
    guesses_.at(parting_place).set(vm_, &guesses_, shape);
  }

  [[gnu::noinline]] Result<Value> parse_array(uint32_t place) {
    TRY(vm_.check_stack());
    ++at_;
    if (accept(']')) return Array::create(vm_);
    size_t count = 0;
    do {
      TRY(push_value(place));
      if (++count > Object::kMaxDenseLength) return vm_.range_error("Invalid array length");
    } while (accept(','));
    if (!accept(']')) return unexpected();
    if (keeps_records_) [[unlikely]]
      children_ = pop_array(records_, count);
    return pop_array(values_, count);
  }

  Array* pop_array(RootedValues& stack, size_t count) {
    Array* array = Array::create(vm_, last(stack, count));
    pop(stack, count);
    return array;
  }

  Vm& vm_;
  const Char* begin_;
  const Char* at_;
  const Char* end_;
  bool keeps_records_;
  ShapeGuesses& guesses_;
  Object* children_ = nullptr;  // For the record of the object or array that just ended.
  // The members of the objects and arrays that are open.
  RootedValues keys_{vm_}, values_{vm_}, records_{vm_};
};

Result<Value> parse(Vm& vm, String* source, bool keeps_records) {
  return source->view(vm).visit([&](auto characters) { return JsonParser(vm, characters, keeps_records).parse(); });
}

}  // namespace

Result<Value> parse_json(Vm& vm, String* source) { return parse(vm, source, false); }

Result<JsonParseRecord*> parse_json_with_records(Vm& vm, String* source) {
  return TRY(parse(vm, source, true)).as<JsonParseRecord>();
}

}  // namespace retrace
