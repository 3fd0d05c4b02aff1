// Walks over an object: its own enumerable properties, as Object.assign and spreading do, or its prototypes.
#pragma once

#include "runtime/named_properties.h"

namespace retrace {

Result<bool> inherits_from(Vm& vm, Object* object, const Object* prototype);

enum class KeyTypes : bool { Strings, StringsAndSymbols };

// Whether the shape alone lists the object's keys, and will go on listing the same ones whatever happens to the object.
inline bool shape_lists_keys(const Object* object, const Shape& shape) {
  return !shape.is_dictionary() && shape.object_class().exotic == nullptr && object->dense_length() == 0;
}

// `visit(key, value)` gives a Result<void>, and may run user code. A key that `is_wanted` declines is never looked up.
template <typename Filter, typename Visitor>
Result<void> for_each_enumerable(Vm& vm, Object* object, KeyTypes types, Filter is_wanted, Visitor visit) {
  auto look_up_and_visit = [&](PropertyKey key) -> Result<void> {
    Property property = TRY(object->get_own(vm, key));
    if (!property || !property.is_enumerable()) return {};
    bool is_plain = !property.is_accessor() && object->kind != CellKind::Proxy;
    return visit(key, is_plain ? property.value : TRY(object->get(vm, key)));
  };

  const Shape* shape = object->shape(vm);
  if (!shape_lists_keys(object, *shape)) {
    RootedValues key_words(vm);
    TRY(object->own_keys(vm, key_words));
    for (Value word : key_words) {
      PropertyKey key = PropertyKey::from_word(word);
      if ((types == KeyTypes::StringsAndSymbols || !key.is_symbol()) && is_wanted(key)) TRY(look_up_and_visit(key));
    }
    return {};
  }

  bool has_symbols = false;
  for (bool is_symbol_pass : {false, true}) {
    if (is_symbol_pass && !(has_symbols && types == KeyTypes::StringsAndSymbols)) break;
    for (uint32_t slot = 0; slot < shape->slot_count(); ++slot) {
      PropertyKey key = shape->key_at(slot);
      has_symbols |= key.is_symbol();
      if (key.is_symbol() != is_symbol_pass || key.is_private() || !is_wanted(key)) continue;
      bool is_in_place =
          object->shape_id == shape->id() && (shape->attributes_at(slot) & (kEnumerable | kAccessor)) == kEnumerable;
      TRY(is_in_place ? visit(key, object->slot(shape->location_of(slot))) : look_up_and_visit(key));
    }
  }
  return {};
}

template <typename Visitor>
Result<void> for_each_enumerable(Vm& vm, Object* object, KeyTypes types, Visitor visit) {
  return for_each_enumerable(vm, object, types, [](PropertyKey) { return true; }, visit);
}

}  // namespace retrace
