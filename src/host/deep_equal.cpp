#include "host/deep_equal.h"

#include <algorithm>

#include "builtins/date.h"
#include "builtins/regexp_object.h"
#include "host/reflection.h"
#include "runtime/array_buffer.h"
#include "runtime/comparison.h"
#include "runtime/named_properties.h"
#include "runtime/ordered_table.h"
#include "runtime/proxy.h"
#include "runtime/typed_array.h"

namespace retrace::host {

namespace {

// Objects of different kinds differ, but these kinds are only the engine's business.
CellKind kind_of(const Object* object) {
  while (object->is<Proxy>() && static_cast<const Proxy*>(object)->target != nullptr) {
    object = static_cast<const Proxy*>(object)->target;
    if (object->is<Array>()) return CellKind::Array;
  }
  switch (object->kind) {
    case CellKind::MappedArguments:
      return CellKind::Arguments;
    case CellKind::Global:
    case CellKind::HostObject:
    case CellKind::Proxy:
      return CellKind::Object;
    default:
      return object->kind;
  }
}

class Comparer {
 public:
  Comparer(Vm& vm, Likeness likeness) : vm_(vm), likeness_(likeness), path_(vm) {}

  Result<bool> equal(Value actual, Value expected) {
    if (actual == expected) return true;
    if (actual.is_object() != expected.is_object()) return false;
    if (!actual.is_object()) {
      if (same_value(vm_, actual, expected)) return true;
      return likeness_ == Likeness::Loose ? loosely_equal(vm_, actual, expected) : false;
    }
    TRY(vm_.check_stack());
    TRY(vm_.poll());
    // A pair that is being compared further out is equal unless that comparison finds otherwise.
    for (size_t i = 0; i < path_.size(); i += 2) {
      if (path_[i] == actual && path_[i + 1] == expected) return true;
    }
    path_.push_back(actual), path_.push_back(expected);
    Result<bool> result = equal_objects(actual.as_object(), expected.as_object());
    path_.resize(path_.size() - 2);
    return result;
  }

 private:
  bool is_partial() const { return likeness_ == Likeness::Partial; }
  bool sizes_agree(size_t actual, size_t expected) const {
    return is_partial() ? actual >= expected : actual == expected;
  }

  Result<bool> equal_objects(Object* actual, Object* expected) {
    if (actual->is_callable() || expected->is_callable()) return false;
    if (actual->shape_id != expected->shape_id || actual->is<Proxy>()) {
      if (kind_of(actual) != kind_of(expected)) return false;
      if (likeness_ == Likeness::Strict && !TRY(same_class(actual, expected))) return false;
    }
    return TRY(equal_contents(actual, expected)) ? equal_properties(actual, expected) : false;
  }

  Result<bool> same_class(Object* actual, Object* expected) {
    if (TRY(actual->get_prototype(vm_)) == TRY(expected->get_prototype(vm_))) return true;
    if (TRY(actual->get_own(vm_, Atom::constructor))) return false;
    Value constructor = TRY(actual->get(vm_, Atom::constructor));
    return !constructor.is_undefined() && constructor == TRY(expected->get(vm_, Atom::constructor));
  }

  Result<bool> equal_at(Object* actual, Object* expected, PropertyKey key) {
    Value value = TRY(actual->get(vm_, key));
    return equal(value, TRY(expected->get(vm_, key)));
  }

  // What the objects hold apart from properties.
  Result<bool> equal_contents(Object* actual, Object* expected) {
    if (actual->is<PrimitiveObject>()) {
      return same_value(vm_, static_cast<PrimitiveObject*>(actual)->primitive,
                        static_cast<PrimitiveObject*>(expected)->primitive);
    }
    switch (kind_of(actual)) {
      case CellKind::Array:
        return equal_arrays(actual, expected);
      case CellKind::Date:
        return same_value(vm_, Value::number(static_cast<Date*>(actual)->time),
                          Value::number(static_cast<Date*>(expected)->time));
      case CellKind::RegExp: {
        auto *left = static_cast<RegExpObject*>(actual), *right = static_cast<RegExpObject*>(expected);
        return left->pattern->flags == right->pattern->flags &&
               String::equals(vm_, left->pattern->source, right->pattern->source) &&
               same_value(vm_, left->last_index(), right->last_index());
      }
      case CellKind::Map:
        return equal_members(static_cast<Map*>(actual), static_cast<Map*>(expected));
      case CellKind::Set:
        return equal_members(static_cast<Set*>(actual), static_cast<Set*>(expected));
      case CellKind::TypedArray:
        return equal_typed_arrays(*static_cast<TypedArray*>(actual), *static_cast<TypedArray*>(expected));
      case CellKind::ArrayBuffer:
      case CellKind::SharedArrayBuffer:
      case CellKind::DataView:
        return equal_bytes(TRY(range_of(vm_, actual)).bytes(), TRY(range_of(vm_, expected)).bytes());
      case CellKind::WeakMap:
      case CellKind::WeakSet:
      case CellKind::Promise:
        return false;
      default:
        return equal_instances(actual, expected);
    }
  }

  Result<bool> equal_instances(Object* actual, Object* expected) {
    const Object* plain = vm_.realm->existing_intrinsic(Intrinsic::ObjectPrototype);
    if (actual->shape(vm_)->prototype() == plain && expected->shape(vm_)->prototype() == plain) return true;
    if (is_error_like(vm_, actual) != is_error_like(vm_, expected)) return false;
    if (is_error_like(vm_, actual)) return equal_errors(actual, expected);
    Value tag = TRY(actual->get(vm_, WellKnown::toStringTag));
    if (!same_value(vm_, tag, TRY(expected->get(vm_, WellKnown::toStringTag)))) return false;
    return tag.is_string() && tag.as_string()->view(vm_) == "URL" ? equal_at(actual, expected, vm_.key("href")) : true;
  }

  Result<bool> equal_errors(Object* actual, Object* expected) {
    for (Atom name : {Atom::message, Atom::name, Atom::cause, Atom::errors}) {
      Value wanted = TRY(expected->get(vm_, name));
      bool is_blank = wanted.is_undefined() || (name == Atom::message && !to_boolean(wanted));
      if (!(is_partial() && is_blank) && !TRY(equal(TRY(actual->get(vm_, name)), wanted))) return false;
    }
    return sizes_agree(static_cast<bool>(TRY(actual->get_own(vm_, Atom::cause))),
                       static_cast<bool>(TRY(expected->get_own(vm_, Atom::cause))));
  }

  // The indexes that an array has, and its elements there.
  Result<void> list_elements(Object* array, RootedValues& indexes, RootedValues& elements) {
    TRY(array->own_keys(vm_, indexes));
    std::erase_if(indexes, [](Value word) { return !word.is_int32(); });
    for (Value word : indexes) elements.push_back(TRY(array->get(vm_, PropertyKey::from_word(word))));
    return {};
  }

  Result<bool> equal_arrays(Object* actual, Object* expected) {
    auto is_dense = [](Object* array) { return array->is<Array>() && static_cast<Array*>(array)->sparse_length_ == 0; };
    if (is_dense(actual) && is_dense(expected) && !is_partial()) {
      if (actual->dense_length() != expected->dense_length()) return false;
      for (uint32_t i = 0; i < expected->dense_length(); ++i) {
        Value left = actual->dense_element(i), right = expected->dense_element(i);
        if (left != right && (left.is_empty() || right.is_empty() || !TRY(equal(left, right)))) return false;
      }
      return true;
    }
    if (!sizes_agree(TRY(length_of_array_like(vm_, actual)), TRY(length_of_array_like(vm_, expected)))) return false;
    RootedValues left_indexes(vm_), right_indexes(vm_), left(vm_), right(vm_);
    TRY(list_elements(actual, left_indexes, left));
    TRY(list_elements(expected, right_indexes, right));
    if (!is_partial() && !std::ranges::equal(left_indexes, right_indexes)) return false;
    return is_subsequence(left.size(), right.size(), [&](size_t i, size_t j) { return equal(left[i], right[j]); });
  }

  // With equal counts, that is whether all match.
  template <typename Matches>
  static Result<bool> is_subsequence(size_t actual_count, size_t expected_count, Matches matches) {
    size_t found = 0;
    for (size_t i = 0; found < expected_count && actual_count - i >= expected_count - found; ++i) {
      found += TRY(Result<bool>(matches(i, found)));
    }
    return found == expected_count;
  }

  Result<bool> equal_bytes(std::span<const uint8_t> actual, std::span<const uint8_t> expected) const {
    if (!is_partial()) return std::ranges::equal(actual, expected);
    return is_subsequence(actual.size(), expected.size(), [&](size_t i, size_t j) { return actual[i] == expected[j]; });
  }

  Result<bool> equal_typed_arrays(const TypedArray& actual, const TypedArray& expected) {
    if (actual.type != expected.type || !sizes_agree(actual.length, expected.length)) return false;
    bool by_value = is_partial() || (likeness_ == Likeness::Loose && holds_floats(actual.type));
    if (!by_value) return equal_bytes(actual.bytes(), expected.bytes());
    return is_subsequence(actual.length, expected.length, [&](size_t i, size_t j) {
      return (is_partial() ? same_value : strictly_equal)(vm_, actual.get(vm_, i), expected.get(vm_, j));
    });
  }

  // The members of `table`, each as a key and a value, that `other` does not have under the very same key.
  template <typename Table>
  Result<void> list_unmatched(Table* table, Table* other, Set* matched, RootedValues& members) {
    typename Table::Cursor cursor;
    while (const Value* member = table->next(cursor)) {
      Value key = member[0], value = Table::kHasValues ? member[1] : Value::undefined();
      if (other == nullptr) {
        if (matched->find(vm_, key) != nullptr) continue;
      } else if (const Value* twin = other->find(vm_, key);
                 twin && (!Table::kHasValues || TRY(equal(twin[1], value)))) {
        TRY(matched->put(vm_, key));
        continue;
      }
      members.insert(members.end(), {key, value});
    }
    return {};
  }

  template <typename Table>
  Result<bool> equal_members(Table* actual, Table* expected) {
    if (!sizes_agree(actual->size(), expected->size())) return false;
    Set* matched = vm_.make<Set>(Intrinsic::SetPrototype);
    RootedValues wanted(vm_), spare(vm_);
    TRY(list_unmatched(expected, actual, matched, wanted));
    if (wanted.empty()) return true;
    TRY(list_unmatched<Table>(actual, nullptr, matched, spare));
    // Members are mostly in the same order or its reverse, so the search starts at both ends of those that are left.
    size_t first = 0, end = spare.size();
    for (size_t i = 0; i < wanted.size(); i += 2) {
      auto matches = [&](size_t at) -> Result<bool> {
        return TRY(equal(spare[at], wanted[i])) ? equal(spare[at + 1], wanted[i + 1]) : false;
      };
      size_t at = first;
      if (at < end && !TRY(matches(at))) {
        for (at = end - 2; at > first && !TRY(matches(at));) at -= 2;
        if (at == first) return false;
      }
      if (at == end) return false;
      if (at == first) {
        first += 2;
      } else {
        end -= 2;
        spare[at] = spare[end], spare[at + 1] = spare[end + 1];
      }
    }
    return true;
  }

  bool is_compared(PropertyKey key) const { return !key.is_symbol() || likeness_ != Likeness::Loose; }

  Result<void> list_keys(Object* object, RootedValues& keys) {
    TRY(own_keys_besides_elements(vm_, object, keys));
    bool is_array = kind_of(object) == CellKind::Array;
    size_t kept = 0;
    for (Value word : keys) {
      PropertyKey key = PropertyKey::from_word(word);
      if (!is_compared(key) || (is_array && key.is_index())) continue;
      if (TRY(object->get_own(vm_, key)).is_enumerable()) keys[kept++] = word;
    }
    keys.resize(kept);
    return {};
  }

  // Objects of one shape have the same keys in the same slots, for as long as no getter changes that.
  Result<bool> equal_slots(Object* actual, Object* expected, const Shape* shape) {
    for (uint32_t slot = 0; slot < shape->slot_count(); ++slot) {
      PropertyKey key = shape->key_at(slot);
      if (key.is_private() || !is_compared(key)) continue;
      if (actual->shape(vm_) != shape || expected->shape(vm_) != shape) {
        if (shape->find(key)->attributes & kEnumerable && !TRY(equal_at(actual, expected, key))) return false;
        continue;
      }
      Value left = actual->slot(shape->location_of(slot)), right = expected->slot(shape->location_of(slot));
      if ((left == right && !left.is<Accessor>()) || (shape->find(key)->attributes & kEnumerable) == 0) continue;
      if (!TRY(left.is<Accessor>() ? equal_at(actual, expected, key) : equal(left, right))) return false;
    }
    return true;
  }

  Result<bool> equal_properties(Object* actual, Object* expected) {
    const Shape* shape = actual->shape(vm_);
    bool has_only_slots = actual->is<Array>() ? !shape->has_index_keys()
                                              : actual->kind == CellKind::Object && actual->dense_length() == 0 &&
                                                    expected->dense_length() == 0;
    if (shape == expected->shape(vm_) && has_only_slots && !shape->is_dictionary()) {
      return equal_slots(actual, expected, shape);
    }
    RootedValues actual_keys(vm_), keys(vm_);
    TRY(list_keys(expected, keys));
    if (!is_partial()) {
      TRY(list_keys(actual, actual_keys));
      if (actual_keys.size() != keys.size()) return false;
    }
    for (Value word : keys) {
      PropertyKey key = PropertyKey::from_word(word);
      if (!TRY(actual->get_own(vm_, key)).is_enumerable() || !TRY(equal_at(actual, expected, key))) return false;
    }
    return true;
  }

  Vm& vm_;
  Likeness likeness_;
  RootedValues path_;  // The pairs being compared, outermost first.
};

}  // namespace

Result<bool> is_deep_equal(Vm& vm, Value actual, Value expected, Likeness likeness) {
  return Comparer(vm, likeness).equal(actual, expected);
}

}  // namespace retrace::host
