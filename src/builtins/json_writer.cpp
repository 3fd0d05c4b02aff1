// JSON.stringify writes straight into one buffer. It reads a plain object through its shape, with no list of keys.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <unordered_set>

#include "builtins/json.h"
#include "builtins/json_text.h"
#include "runtime/conversions.h"
#include "runtime/enumeration.h"
#include "runtime/number.h"
#include "runtime/operations.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

constexpr uint32_t kMaxGap = 10;

// The objects being written. The outermost few, which are nearly always all, are searched one by one.
class OpenObjects {
 public:
  size_t depth() const { return depth_; }
  // False if it is open already.
  bool open(const Object* object) {
    auto outer = std::span(outer_).first(std::min(depth_, outer_.size()));
    if (std::ranges::find(outer, object) != outer.end()) return false;
    if (depth_ < outer_.size()) {
      outer_[depth_] = object;
    } else if (!inner_.insert(object).second) {
      return false;
    }
    ++depth_;
    return true;
  }
  void close(const Object* object) {
    if (--depth_ >= outer_.size()) inner_.erase(object);
  }

 private:
  size_t depth_ = 0;
  std::array<const Object*, 32> outer_;
  std::unordered_set<const Object*> inner_;
};

char16_t short_escape(char16_t unit) {
  switch (unit) {
    case '"':
    case '\\':
      return unit;
    case '\b':
      return 'b';
    case '\f':
      return 'f';
    case '\n':
      return 'n';
    case '\r':
      return 'r';
    case '\t':
      return 't';
    default:
      return 0;
  }
}

class JsonWriter {
 public:
  explicit JsonWriter(Vm& vm) : vm_(vm) {}

  // https://tc39.es/ecma262/#sec-json.stringify
  Result<Value> stringify(Value value, Value replacer, Value space) {
    Object* holder = nullptr;
    PropertyKey key = PropertyKey::from_word(String::empty_string());
    if (is_callable(replacer)) {
      replacer_ = replacer.as_object();
      holder = Object::create(vm_);
      holder->put_own(vm_, key, value);
    } else if (replacer.is_object() && TRY(is_array(vm_, replacer))) {
      TRY(read_key_list(replacer.as_object()));
    }
    TRY(read_gap(space));
    value = TRY(resolve(holder, key, value));
    if (value.is_undefined()) return value;
    TRY(write(value));
    return out_.finish();
  }

 private:
  Result<void> read_key_list(Object* list) {
    has_key_list_ = true;
    std::unordered_set<uint64_t> seen;
    uint64_t length = TRY(length_of_array_like(vm_, list));
    for (uint64_t index = 0; index < length; ++index) {
      TRY(vm_.poll());
      Value item = TRY(list->get(vm_, PropertyKey::from_integer(vm_, index)));
      if (!item.is_string() && !item.is_number() && !item.is_kind(CellKind::StringObject) &&
          !item.is_kind(CellKind::NumberObject))
        continue;
      Value word = PropertyKey::from_string(vm_, TRY(to_string(vm_, item))).word();
      if (seen.insert(word.bits()).second) key_list_.push_back(word);
    }
    return {};
  }

  Result<void> read_gap(Value space) {
    if (space.is_number() || space.is_kind(CellKind::NumberObject)) {
      double width = std::clamp<double>(TRY(to_integer_or_infinity(vm_, space)), 0, kMaxGap);
      gap_ = StringView("          ").substring(0, static_cast<uint32_t>(width));
    } else if (space.is_string() || space.is_kind(CellKind::StringObject)) {
      StringView text = TRY(to_string(vm_, space))->view(vm_);
      gap_ = text.substring(0, std::min(text.length(), kMaxGap));
    }
    return {};
  }

  // The first half of https://tc39.es/ecma262/#sec-serializejsonproperty: what to write, or undefined for nothing.
  [[gnu::always_inline]] Result<Value> resolve(Object* holder, PropertyKey key, Value value) {
    if (replacer_ == nullptr && (!value.is_cell() || value.is_string())) [[likely]]
      return value;
    return resolve_slowly(holder, key, value);
  }

  Result<Value> resolve_slowly(Object* holder, PropertyKey key, Value value) {
    if (value.is_object() || value.is_bigint()) {
      Value method =
          TRY(value.is_object() ? value.as_object()->get(vm_, Atom::toJSON) : get_property(vm_, value, Atom::toJSON));
      if (is_callable(method)) value = TRY(call_function(vm_, method, value, key.to_value(vm_)));
    }
    if (replacer_ != nullptr) value = TRY(call_function(vm_, replacer_, holder, key.to_value(vm_), value));
    if (!value.is_cell()) return value;
    switch (value.as_cell()->kind) {
      case CellKind::NumberObject:
        return Value::number(TRY(to_number(vm_, value)));
      case CellKind::StringObject:
        return to_string(vm_, value);
      case CellKind::BooleanObject:
        return value.as<PrimitiveObject>()->primitive;
      case CellKind::BigInt:
      case CellKind::BigIntObject:
        return vm_.type_error("Do not know how to serialize a BigInt");
      default:
        return value.is_symbol() || is_callable(value) ? Value::undefined() : value;
    }
  }

  // Undefined is written as null.
  [[gnu::always_inline]] Result<void> write(Value value) {
    if (value.is_number()) {
      write_number(value);
    } else if (!value.is_cell()) {
      out_.append(value.is_nullish()   ? StringView("null")
                  : value.as_boolean() ? StringView("true")
                                       : StringView("false"));
    } else if (value.is_string()) {
      write_quoted(value.as_string()->view(vm_));
    } else {
      return write_object(value.as_object());
    }
    return {};
  }

  void write_number(Value number) {
    NumberBuffer buffer;
    if (Latin1* room = out_.room_for(buffer.size()); room != nullptr && number.is_int32()) {
      auto* digits = reinterpret_cast<char*>(room);
      return out_.commit(room + (std::to_chars(digits, digits + buffer.size(), number.as_int32()).ptr - digits));
    }
    out_.append(std::isfinite(number.as_number()) ? format_number(number.as_number(), buffer) : "null");
  }

  // https://tc39.es/ecma262/#sec-quotejsonstring
  void write_quoted(StringView text) {
    Latin1* room = out_.room_for(text.length() + 2);
    if (room == nullptr || text.is_wide() || !is_plain_json(text.latin1())) [[unlikely]]
      return write_escaped(text);
    room[0] = '"';
    copy_bytes(room + 1, text.data(), text.length());
    room[text.length() + 1] = '"';
    out_.commit(room + text.length() + 2);
  }

  // The index of the next character that needs an escape, or the length.
  static uint32_t skip_plain(StringView text, uint32_t index) {
    if (!text.is_wide()) {
      const Latin1* begin = text.latin1().data();
      return static_cast<uint32_t>(skip_plain_json(begin + index, begin + text.length()) - begin);
    }
    while (index < text.length() && !is_json_special(text[index])) {
      char32_t code_point = code_point_at(text, index);
      if (is_surrogate(code_point)) break;
      index += utf16_length(code_point);
    }
    return index;
  }

  [[gnu::noinline]] void write_escaped(StringView text) {
    out_.append(u'"');
    for (uint32_t start = 0;;) {
      uint32_t end = skip_plain(text, start);
      out_.append(text.substring(start, end - start));
      if (end == text.length()) break;
      char16_t letter = short_escape(text[end]);
      out_.append(u'\\');
      out_.append(letter != 0 ? letter : u'u');
      for (int shift = 12; letter == 0 && shift >= 0; shift -= 4)
        out_.append(u"0123456789abcdef"[(text[end] >> shift) & 15]);
      start = end + 1;
    }
    out_.append(u'"');
  }

  [[gnu::noinline]] Result<void> write_object(Object* object) {
    if (object->is<RawJson>()) {
      out_.append(static_cast<RawJson*>(object)->text);
      return {};
    }
    TRY(vm_.check_stack());
    TRY(check_progress());
    bool is_list = object->is<Array>() || (object->kind == CellKind::Proxy && TRY(is_array(vm_, object)));
    if (!open_.open(object)) return vm_.type_error("Converting circular structure to JSON");
    out_.append(is_list ? u'[' : u'{');
    size_t start = out_.length();
    TRY(is_list ? write_elements(object) : write_members(object));
    open_.close(object);
    if (!gap_.empty() && out_.length() != start) write_line_break();
    out_.append(is_list ? u']' : u'}');
    return {};
  }

  Result<void> check_progress() {
    if (out_.overflowed()) [[unlikely]]
      return vm_.range_error("Invalid string length");
    return vm_.poll();
  }

  void write_line_break() {
    out_.append(u'\n');
    for (size_t level = 0; level < open_.depth(); ++level) out_.append(gap_);
  }

  [[gnu::always_inline]] void write_separator(bool is_first) {
    if (!is_first) out_.append(u',');
    if (!gap_.empty()) write_line_break();
  }

  // https://tc39.es/ecma262/#sec-serializejsonarray
  Result<void> write_elements(Object* list) {
    uint64_t length = list->is<Array>() ? static_cast<Array*>(list)->length() : TRY(length_of_array_like(vm_, list));
    if (length > String::kMaxLength / 2) return vm_.range_error("Invalid string length");
    for (uint32_t index = 0; index < length; ++index) {
      PropertyKey key = PropertyKey::from_index(index);
      Value value = list->dense_element(index);
      if (value.is_empty()) [[unlikely]] {
        TRY(check_progress());
        value = TRY(list->get(vm_, key));
      }
      write_separator(index == 0);
      TRY(write(TRY(resolve(list, key, value))));
    }
    return {};
  }

  // https://tc39.es/ecma262/#sec-serializejsonobject
  Result<void> write_members(Object* object) {
    if (has_key_list_) return write_listed_members(object, key_list_);
    const Shape* shape = object->shape(vm_);
    if (!shape_lists_keys(object, *shape)) {
      RootedValues key_words(vm_);
      TRY(enumerable_own_keys(vm_, object, key_words));
      return write_listed_members(object, key_words);
    }
    size_t start = out_.length();
    for (uint32_t slot = 0; slot < shape->slot_count(); ++slot) {
      PropertyKey key = shape->key_at(slot);
      Attributes attributes = shape->attributes_at(slot);
      if ((attributes & kEnumerable) == 0 || key.is_symbol()) continue;
      bool is_in_slot = (attributes & kAccessor) == 0 && object->shape_id == shape->id();
      TRY(write_member(object, key,
                       is_in_slot ? object->slot(shape->location_of(slot)).get() : TRY(object->get(vm_, key)), start));
    }
    return {};
  }

  Result<void> write_listed_members(Object* object, std::span<const Value> key_words) {
    size_t start = out_.length();
    for (Value word : key_words) {
      PropertyKey key = PropertyKey::from_word(word);
      TRY(write_member(object, key, TRY(object->get(vm_, key)), start));
    }
    return {};
  }

  [[gnu::always_inline]] Result<void> write_member(Object* holder, PropertyKey key, Value value, size_t start) {
    value = TRY(resolve(holder, key, value));
    if (value.is_undefined()) return {};
    write_separator(out_.length() == start);
    NumberBuffer buffer;
    write_quoted(key.is_index() ? format_number(key.as_index(), buffer) : key.as_name()->flat_view());
    out_.append(u':');
    if (!gap_.empty()) out_.append(u' ');
    return write(value);
  }

  Vm& vm_;
  Object* replacer_ = nullptr;
  bool has_key_list_ = false;
  RootedValues key_list_{vm_};
  StringView gap_;
  OpenObjects open_;
  StringBuilder out_{vm_};
};

}  // namespace

Result<Value> stringify_json(Vm& vm, Value value, Value replacer, Value space) {
  return JsonWriter(vm).stringify(value, replacer, space);
}

}  // namespace retrace
