#include "builtins/string_iterator.h"

#include "builtins/spec.h"
#include "runtime/characters.h"
#include "runtime/iteration.h"

namespace retrace {

StringIterator* StringIterator::create(Vm& vm, String* text) {
  text->flatten(vm);
  auto* iterator = vm.make<StringIterator>(Intrinsic::StringIteratorPrototype);
  iterator->text = text;
  return iterator;
}

// https://tc39.es/ecma262/#sec-%stringiteratorprototype%.next
Result<Value> StringIterator::step(Vm& vm, Object* iterator) {
  auto* self = static_cast<StringIterator*>(iterator);
  StringView text = self->text->flat_view();
  auto index = static_cast<uint32_t>(self->index);
  if (index == text.length()) return Value::empty();
  uint32_t length = text.is_wide() ? utf16_length(code_point_at(text, index)) : 1;
  self->index += length;
  return length == 1 ? String::from_code_unit(vm, text[index]) : String::create(vm, text.substring(index, length));
}

namespace {

Value create_next(Vm& vm) {
  return NextFunction::create(vm, NativeId::StringIteratorNext, CellKind::StringIterator, StringIterator::step);
}

constexpr PropertySpec kMethods[]{computed("next", create_next), to_string_tag("String Iterator")};

}  // namespace

constinit const ObjectSpec kStringIteratorPrototypeSpec{.prototype = Intrinsic::IteratorPrototype,
                                                        .properties = kMethods};

}  // namespace retrace
