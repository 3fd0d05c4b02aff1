// Making, reading and calling values.
#include <alloca.h>

#include <cmath>

#include "api/core.h"
#include "builtins/json.h"
#include "runtime/conversions.h"
#include "runtime/enumeration.h"
#include "runtime/number.h"
#include "runtime/operations.h"
#include "runtime/utf8.h"

namespace retrace::api {

namespace detail {

static_assert(kNumberTag == RawValue::kNumberTag && kNan == RawValue::kCanonicalNan && kNull == RawValue::kNull &&
              kFalse == RawValue::kFalse && kTrue == RawValue::kTrue && kUndefined == RawValue::kUndefined &&
              (kNumberTag | kNull) == RawValue::kNotCellMask);

namespace {

template <Entry kEnter>
RawResult<RawValue> invoke_with(Core& core, RawValue callee, RawValue receiver, std::span<const Value> arguments,
                                RawValue new_target = RawValue::undefined()) {
  // There are only as many as are written out in a call.
  auto* slots = static_cast<RawValue*>(alloca((Call::kFirstArgument + arguments.size()) * sizeof(RawValue)));
  slots[Call::kCalleeSlot] = callee;
  slots[Call::kThisSlot] = receiver;
  for (size_t index = 0; index < arguments.size(); ++index)
    slots[Call::kFirstArgument + index] = TRY(core.admit(arguments[index]));
  return kEnter(core.vm(), Call{slots, static_cast<uint32_t>(arguments.size()), new_target});
}

}  // namespace

RawResult<String*> decode(Vm& vm, std::string_view utf8) {
  if (utf8.size() > String::kMaxLength || !vm.can_allocate(utf8.size())) return vm.range_error("Invalid string length");
  return decode_utf8(vm, {reinterpret_cast<const uint8_t*>(utf8.data()), utf8.size()});
}

RawResult<PropertyKey> decode_key(Vm& vm, std::string_view utf8) {
  bool is_ascii = count_ascii({reinterpret_cast<const uint8_t*>(utf8.data()), utf8.size()}) == utf8.size();
  if (constexpr size_t kShort = 256; is_ascii && utf8.size() <= kShort) return vm.key(utf8);
  return PropertyKey::from_string(vm, TRY(decode(vm, utf8)));
}

Result<Realm> realm_of(const Value& object) {
  if (peek(object).is_undefined()) return unusable(object);
  Core& core = *Access::core(object);
  RawRealm* realm = core.realm_at(Access::slot(object));
  return Access::realm(core.hold(realm->global.get(), realm));
}

Result<Value> make_string(const Realm& realm, std::string_view text) {
  return enter(realm.global(), [&](Core&, Vm& vm, RawValue) { return decode(vm, text); });
}

Result<Value> make_array(const Realm& realm, std::span<const Value> elements) {
  return enter(realm.global(), [&](Core& core, Vm& vm, RawValue) -> RawResult<RawValue> {
    if (elements.size() > Object::kMaxDenseLength || !vm.can_allocate(elements.size() * sizeof(RawValue)))
      return vm.range_error("Invalid array length");
    Array* array = Array::create(vm, static_cast<uint32_t>(elements.size()));
    for (const Value& element : elements) array->push(vm, TRY(core.admit(element)));
    return array;
  });
}

Result<void> define_property(const Value& object, std::string_view key, const Value& value) {
  return enter<void>(object, [&](Core& core, Vm& vm, RawValue self) -> RawResult<void> {
    return self.as_object()->create_data_property(vm, TRY(decode_key(vm, key)), TRY(core.admit(value)));
  });
}

Result<std::string> read_string(const Value& value) {
  if (!peek(value).is_string()) return mismatch(value, "a string");
  String* text = peek(value).as_string();
  return text->is_rope() ? value.to_string() : text->flat_view().to_utf8();
}

Result<std::vector<Value>> read_elements(const Value& array) {
  if (!peek(array).is<Array>()) return mismatch(array, "an array");
  return enter<std::vector<Value>>(array, [](Core& core, Vm& vm, RawValue self) -> RawResult<std::vector<Value>> {
    RootedValues list(vm);
    TRY(list_from_array_like(vm, self, list));
    std::vector<Value> elements;
    elements.reserve(list.size());
    for (RawValue element : list) elements.push_back(core.hold(element));
    return elements;
  });
}

Result<std::vector<std::pair<std::string, Value>>> read_entries(const Value& object) {
  using Entries = std::vector<std::pair<std::string, Value>>;
  if (!peek(object).is_object()) return mismatch(object, "an object");
  return enter<Entries>(object, [](Core& core, Vm& vm, RawValue self) -> RawResult<Entries> {
    Entries entries;
    auto add = [&](PropertyKey key, RawValue value) {
      entries.emplace_back(key.to_value(vm).as_string()->view(vm).to_utf8(), core.hold(value));
      return vm.poll();
    };
    TRY(for_each_enumerable(vm, self.as_object(), KeyTypes::Strings, add));
    return entries;
  });
}

Result<Value> get(const Value& object, std::string_view key) {
  return enter(object, [&](Core&, Vm& vm, RawValue self) -> RawResult<RawValue> {
    return get_property(vm, self, TRY(decode_key(vm, key)));
  });
}

Result<void> set(const Value& object, std::string_view key, const Value& value) {
  if (!peek(object).is_object()) return mismatch(object, "an object");
  return enter<void>(object, [&](Core& core, Vm& vm, RawValue self) -> RawResult<void> {
    return self.as_object()->set(vm, TRY(decode_key(vm, key)), TRY(core.admit(value)));
  });
}

Result<Value> call(const Value& function, std::span<const Value> arguments) {
  if (Access::core(function) == nullptr) return mismatch(function, "a function");
  return enter(function, [&](Core& core, Vm&, RawValue self) {
    return invoke_with<invoke>(core, self, RawValue::undefined(), arguments);
  });
}

Result<Value> call_method(const Value& object, std::string_view key, std::span<const Value> arguments) {
  return enter(object, [&](Core& core, Vm& vm, RawValue self) -> RawResult<RawValue> {
    RawValue method = TRY(get_property(vm, self, TRY(decode_key(vm, key))));
    if (!is_callable(method)) return vm.type_error("{} is not a function", key);
    return invoke_with<invoke>(core, method, self, arguments);
  });
}

Result<Value> construct(const Value& constructor, std::span<const Value> arguments) {
  return enter(constructor, [&](Core& core, Vm&, RawValue self) {
    return invoke_with<retrace::construct>(core, self, RawValue::undefined(), arguments, self);
  });
}

}  // namespace detail

using namespace detail;

void Value::share(const Value& other) {
  core_ = other.core_;
  slot_ = core_->copy_root(other.slot_);
}

void Value::release(Core* core, uint32_t slot) { core->remove_root(slot); }

Type Value::type() const {
  RawValue value = core_ != nullptr ? peek(*this) : RawValue::from_bits(word_);
  if (value.is_nullish()) return value.is_null() ? Type::Null : Type::Undefined;
  if (!value.is_cell()) return value.is_number() ? Type::Number : Type::Boolean;
  if (value.is_object()) return is_callable(value) ? Type::Function : Type::Object;
  return value.is_string() ? Type::String : value.is_symbol() ? Type::Symbol : Type::BigInt;
}

Result<std::string> Value::to_string() const {
  if (core_ == nullptr) {
    RawValue value = RawValue::from_bits(word_);
    if (NumberBuffer buffer; value.is_number()) return std::string(format_number(value.as_number(), buffer));
    return value.is_null() ? "null" : value.is_undefined() ? "undefined" : value.as_boolean() ? "true" : "false";
  }
  return enter<std::string>(*this, [](Core&, Vm& vm, RawValue self) -> RawResult<std::string> {
    if (self.is_symbol()) self = TRY(call_function(vm, vm.intrinsic(Intrinsic::String), RawValue::undefined(), self));
    return TRY(retrace::to_string(vm, self))->view(vm).to_utf8();
  });
}

Result<std::string> Value::to_json() const {
  constexpr std::string_view kExpected = "a value that JSON can hold";
  if (core_ == nullptr) {
    RawValue value = RawValue::from_bits(word_);
    if (value.is_undefined()) return mismatch(*this, kExpected);
    return value.is_number() && !std::isfinite(value.as_number()) ? "null" : to_string();
  }
  Result<Value> text = enter(*this, [](Core&, Vm& vm, RawValue self) {
    return stringify_json(vm, self, RawValue::undefined(), RawValue::undefined());
  });
  if (!text) return text.error();
  return text->is_nullish() ? mismatch(*this, kExpected) : read_string(*text);
}

Result<Value> Realm::make_object() const {
  return enter(global_, [](Core&, Vm& vm, RawValue) -> RawResult<RawValue> { return Object::create(vm); });
}

Result<Value> Realm::parse_json(std::string_view text) const {
  return enter(global_, [&](Core&, Vm& vm, RawValue) -> RawResult<RawValue> {
    return retrace::parse_json(vm, TRY(decode(vm, text)));
  });
}

}  // namespace retrace::api
