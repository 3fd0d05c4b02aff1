#include "host/structured_clone.h"

#include <algorithm>

#include "builtins/date.h"
#include "builtins/regexp_object.h"
#include "host/library.h"
#include "host/reflection.h"
#include "runtime/errors.h"
#include "runtime/named_properties.h"
#include "runtime/ordered_table.h"
#include "runtime/typed_array.h"

namespace retrace::host {

namespace {

class Cloner {
 public:
  explicit Cloner(Vm& vm) : vm_(vm), copies_(vm.make<Map>(Intrinsic::MapPrototype)) {}

  Result<Value> clone(Value value) {
    if (value.is_symbol()) return refuse(value);
    if (!value.is_object()) return value;
    if (const Value* known = copies_->find(vm_, value)) return known[1];
    TRY(vm_.check_stack());
    TRY(vm_.poll());
    Object* copy = TRY(create_like(value.as_object()));
    TRY(copies_->put(vm_, value, copy));
    TRY(fill(copy, value.as_object()));
    return copy;
  }

 private:
  Thrown refuse(Value value) {
    Value error = TRY(call_library(vm_, "internal/web/structured_clone", "cannotClone", value));
    return vm_.throw_value(error);
  }

  // Without what may lead back to the object.
  Result<Object*> create_like(Object* object) {
    switch (object->kind) {
      case CellKind::Object:
      case CellKind::Arguments:
      case CellKind::MappedArguments:
        return Object::create(vm_);
      case CellKind::Array:
        return Array::create_with_length(vm_, static_cast<Array*>(object)->length());
      case CellKind::Map:
        return vm_.make<Map>(Intrinsic::MapPrototype);
      case CellKind::Set:
        return vm_.make<Set>(Intrinsic::SetPrototype);
      case CellKind::BooleanObject:
      case CellKind::NumberObject:
      case CellKind::StringObject:
      case CellKind::BigIntObject:
        return PrimitiveObject::create(vm_, static_cast<PrimitiveObject*>(object)->primitive);
      case CellKind::Date: {
        Date* date = vm_.make<Date>(Intrinsic::DatePrototype);
        date->time = static_cast<Date*>(object)->time;
        return date;
      }
      case CellKind::RegExp:
        return RegExpObject::create(vm_, static_cast<RegExpObject*>(object)->pattern);
      case CellKind::Error:
        return create_error_like(object);
      case CellKind::SharedArrayBuffer:
        return object;  // It is the memory that a clone would share.
      case CellKind::ArrayBuffer:
        return copy_buffer(static_cast<ArrayBuffer*>(object));
      case CellKind::TypedArray:
      case CellKind::DataView:
        return copy_view(object);
      default:
        return refuse(object);
    }
  }

  Result<Object*> create_error_like(Object* error) {
    constexpr std::pair<const char*, Intrinsic> kClasses[]{
        {"EvalError", Intrinsic::EvalErrorPrototype},           {"RangeError", Intrinsic::RangeErrorPrototype},
        {"ReferenceError", Intrinsic::ReferenceErrorPrototype}, {"SyntaxError", Intrinsic::SyntaxErrorPrototype},
        {"TypeError", Intrinsic::TypeErrorPrototype},           {"URIError", Intrinsic::URIErrorPrototype}};
    Value name = TRY(error->get(vm_, Atom::name));
    Intrinsic prototype = Intrinsic::ErrorPrototype;
    for (auto [text, intrinsic] : kClasses) {
      if (name.is_string() && name.as_string()->view(vm_) == text) prototype = intrinsic;
    }
    Property message = TRY(error->get_own(vm_, Atom::message));
    String* text = message && !message.is_accessor() ? TRY(to_string(vm_, message.value)) : nullptr;
    Object* copy = create_error(vm_, vm_.intrinsic(prototype), text);
    Value stack = TRY(error->get(vm_, Atom::stack));
    TRY(copy->set(vm_, Atom::stack, stack.is_string() ? stack : Value::undefined()));
    return copy;
  }

  Result<Object*> copy_buffer(ArrayBuffer* buffer) {
    if (buffer->is_detached()) return refuse(buffer);
    auto* copy = vm_.make<ArrayBuffer>(Intrinsic::ArrayBufferPrototype);
    TRY(copy->allocate(vm_, buffer->byte_length,
                       buffer->is_resizable ? std::optional(buffer->max_byte_length) : std::nullopt));
    std::copy_n(buffer->data, buffer->byte_length, copy->data);
    return copy;
  }

  Result<Object*> copy_view(Object* view) {
    BufferRange range = TRY(range_of(vm_, view));
    Value buffer = TRY(clone(range.buffer));
    if (const auto* array = Value(view).as_if<TypedArray>()) {
      if (array->is_out_of_bounds()) return refuse(view);
      return TypedArray::create(vm_, array->type, buffer.as<ArrayBuffer>(), range.offset, array->declared_length);
    }
    Value arguments[]{buffer, Value::integer(range.offset), Value::integer(range.size)};
    Object* constructor = vm_.intrinsic(Intrinsic::DataView);
    return construct_with_list(vm_, constructor, arguments, constructor);
  }

  Result<void> fill(Object* copy, Object* original) {
    switch (copy->kind) {
      case CellKind::Object:
      case CellKind::Array:
        return copy_properties(copy, original);
      case CellKind::Map:
        return copy_members(static_cast<Map*>(copy), static_cast<Map*>(original));
      case CellKind::Set:
        return copy_members(static_cast<Set*>(copy), static_cast<Set*>(original));
      case CellKind::Error:
        if (Property cause = TRY(original->get_own(vm_, Atom::cause)); cause && !cause.is_accessor()) {
          copy->put_own(vm_, Atom::cause, TRY(clone(cause.value)), kHidden);
        }
        return {};
      default:
        return {};
    }
  }

  Result<void> copy_properties(Object* copy, Object* original) {
    RootedValues keys(vm_);
    TRY(enumerable_own_keys(vm_, original, keys));
    for (Value word : keys) {
      PropertyKey key = PropertyKey::from_word(word);
      Property property = TRY(original->get_own(vm_, key));
      if (!property) continue;  // A getter has deleted it.
      Value value = property.is_accessor() ? TRY(original->get(vm_, key)) : property.value;
      TRY(copy->create_data_property(vm_, key, TRY(clone(value))));
    }
    return {};
  }

  template <typename Table>
  Result<void> copy_members(Table* copy, const Table* original) {
    RootedValues members(vm_);
    typename Table::Cursor cursor;
    while (const Value* member = original->next(cursor))
      members.insert(members.end(), {member[0], member[Table::kHasValues]});
    for (size_t i = 0; i < members.size(); i += 2) {
      Value key = TRY(clone(members[i]));
      TRY(copy->put(vm_, key, TRY(clone(members[i + 1]))));
    }
    return {};
  }

  Vm& vm_;
  Map* copies_;  // By original.
};

}  // namespace

Result<Value> structured_clone(Vm& vm, Value value) { return Cloner(vm).clone(value); }

}  // namespace retrace::host
