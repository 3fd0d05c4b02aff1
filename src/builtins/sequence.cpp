#include "builtins/sequence.h"

#include <algorithm>
#include <cmath>

#include "builtins/spec.h"
#include "builtins/typed_memory.h"
#include "runtime/comparison.h"
#include "runtime/number.h"

namespace retrace {

namespace {

// A value to search for, by SameValueZero. Most values are equal to at most three words: a number may be an int32 or a
// double, and zero may be negative.
class Needle {
 public:
  explicit Needle(Value value) : words_{value, value, value}, has_contents_(value.is_string() || value.is_bigint()) {
    if (!value.is_number()) return;
    double number = value.as_number() + 0.0;
    words_[0] = Value::number(number);
    words_[1] = Value::from_double(number);
    words_[2] = number == 0 ? Value::from_double(-0.0) : words_[0];
    has_contents_ = std::isnan(number);
  }

  bool matches(Vm& vm, Value element) const {
    if (element == words_[0] || element == words_[1] || element == words_[2]) return true;
    if (!has_contents_ || element.is_empty()) return false;
    if (!words_[0].is_string()) return same_value_zero(vm, element, words_[0]);
    return element.is_string() && element.as_string()->length() == words_[0].as_string()->length() &&
           String::equals(vm, element.as_string(), words_[0].as_string());
  }

 private:
  Value words_[3];
  bool has_contents_;
};

// The first match from `index` up to but not including `end`, by steps of 1 or -1. Else -1.
Result<int64_t> search(Vm& vm, Object* object, Value wanted, int64_t index, int64_t end, int64_t step, Holes holes) {
  bool is_nan = wanted.is_double() && std::isnan(wanted.as_double());
  if (object->is<TypedArray>() && (wanted.is_bigint() || (wanted.is_number() && !is_nan))) {
    return search_memory(vm, static_cast<TypedArray*>(object), wanted, index, end, step);
  }
  // Only `includes`, which reads through holes, finds NaN.
  bool can_match = holes == Holes::ReadThrough || !is_nan;
  Needle needle(wanted);
  if (can_match && !wanted.is_undefined() && is_plain_array(vm, object) &&
      std::max(index + 1, end) <= object->dense_length()) {
    const Value* elements = object->elements_;
    while (index != end && !needle.matches(vm, elements[index])) index += step;
    return index != end ? index : -1;
  }
  for (; index != end; index += step) {
    Value element = TRY(holes == Holes::Keep ? find_element(vm, object, index) : get_element(vm, object, index));
    if (needle.matches(vm, element) && can_match) return index;
  }
  return -1;
}

Result<int64_t> search_forward(Vm& vm, const Call& call, Sequence sequence, Holes holes) {
  if (sequence.length == 0) return -1;
  uint64_t start = call.count > 1 ? TRY(to_relative_index(vm, call[1], sequence.length, 0)) : 0;
  return search(vm, sequence.object, call[0], static_cast<int64_t>(start), static_cast<int64_t>(sequence.length), 1,
                holes);
}

Result<void> append_element(Vm& vm, StringBuilder& builder, Value element) {
  if (element.is_string()) {
    builder.append(element.as_string());
  } else if (element.is_number()) {
    NumberBuffer buffer;
    builder.append(format_number(element.as_number(), buffer));
  } else {
    builder.append(TRY(to_string_slowly(vm, element)));
  }
  return {};
}

// `localizing` is the call of toLocaleString, or null.
Result<Value> join_elements(Vm& vm, Sequence sequence, StringView separator, const Call* localizing) {
  StringBuilder builder(vm);
  for (uint64_t index = 0; index < sequence.length && !builder.overflowed(); ++index) {
    TRY(vm.poll());
    if (index > 0 && separator.length() == 1) {
      builder.append(separator[0]);
    } else if (index > 0 && !separator.empty()) {
      builder.append(separator);
    }
    Value element = TRY(get_element(vm, sequence.object, index));
    if (element.is_nullish()) continue;
    if (localizing != nullptr) {
      Value method = TRY(get_property(vm, element, Atom::toLocaleString));
      element = TRY(call_function(vm, method, element, (*localizing)[0], (*localizing)[1]));
    }
    TRY(append_element(vm, builder, element));
  }
  return builder.finish();
}

// The specification would have an array that contains itself overflow the stack. Every engine gives it as nothing.
Result<Value> join(Vm& vm, Sequence sequence, StringView separator, const Call* localizing) {
  if ((sequence.object->flags & Object::kBeingJoined) != 0) return String::empty_string();
  TRY(vm.check_stack());
  sequence.object->flags |= Object::kBeingJoined;
  Result<Value> text = join_elements(vm, sequence, separator, localizing);
  sequence.object->flags &= ~Object::kBeingJoined;
  return text;
}

}  // namespace

Result<double> to_index_from_either_end(Vm& vm, Value value, uint64_t length) {
  double index = value.is_int32() ? value.as_int32() : TRY(to_integer_or_infinity(vm, value));
  return index < 0 ? index + static_cast<double>(length) : index;
}

// https://tc39.es/ecma262/#sec-array.prototype.at
Result<Value> sequence_at(Vm& vm, const Call& call, Sequence sequence) {
  double index = TRY(to_index_from_either_end(vm, call[0], sequence.length));
  if (index < 0 || index >= static_cast<double>(sequence.length)) return Value::undefined();
  return get_element(vm, sequence.object, static_cast<uint64_t>(index));
}

// https://tc39.es/ecma262/#sec-array.prototype.includes
Result<Value> sequence_includes(Vm& vm, const Call& call, Sequence sequence) {
  return Value::boolean(TRY(search_forward(vm, call, sequence, Holes::ReadThrough)) >= 0);
}

// https://tc39.es/ecma262/#sec-array.prototype.indexof
Result<Value> sequence_index_of(Vm& vm, const Call& call, Sequence sequence) {
  return Value::integer(TRY(search_forward(vm, call, sequence, Holes::Keep)));
}

// https://tc39.es/ecma262/#sec-array.prototype.lastindexof
Result<Value> sequence_last_index_of(Vm& vm, const Call& call, Sequence sequence) {
  if (sequence.length == 0) return Value::int32(-1);
  auto last = static_cast<double>(sequence.length - 1);
  double start = call.count > 1 ? TRY(to_index_from_either_end(vm, call[1], sequence.length)) : last;
  auto index = static_cast<int64_t>(std::clamp(start, -1.0, last));
  return Value::integer(TRY(search(vm, sequence.object, call[0], index, -1, -1, Holes::Keep)));
}

// https://tc39.es/ecma262/#sec-array.prototype.join
Result<Value> sequence_join(Vm& vm, const Call& call, Sequence sequence) {
  return join(vm, sequence, call[0].is_undefined() ? "," : TRY(to_string(vm, call[0]))->view(vm), nullptr);
}

// https://tc39.es/ecma402/#sup-array.prototype.tolocalestring
Result<Value> sequence_to_locale_string(Vm& vm, const Call& call, Sequence sequence) {
  return join(vm, sequence, ",", &call);
}

}  // namespace retrace
