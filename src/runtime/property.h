// Property keys, attributes and descriptors.
#pragma once

#include <cstdint>
#include <optional>

#include "runtime/atoms.h"
#include "runtime/field.h"
#include "runtime/result.h"

namespace retrace {

// An array index, an atom that is not one, or a symbol. Equal keys are the same word, which is traced like a Value.
class PropertyKey {
 public:
  static constexpr uint32_t kMaxIndex = UINT32_MAX - 1;

  constexpr PropertyKey() = default;
  PropertyKey(Atom name) : word_(atom(name)) {}
  PropertyKey(WellKnown name) : word_(symbol(name)) {}
  PropertyKey(Symbol* symbol) : word_(symbol) {}
  static PropertyKey from_index(uint32_t index) { return from_word(Value::int32(static_cast<int32_t>(index))); }
  static PropertyKey from_integer(Vm& vm, uint64_t integer);  // Beyond kMaxIndex, a name.
  static PropertyKey from_string(Vm& vm, String* text) {
    bool is_key = (text->flags & (String::kAtom | String::kArrayIndex)) == String::kAtom;
    return is_key ? from_word(text) : intern(vm, text);
  }
  static PropertyKey from_word(Value word) { return std::bit_cast<PropertyKey>(word); }

  bool is_index() const { return word_.is_int32(); }
  bool is_name() const { return word_.is_string(); }
  bool is_symbol() const { return word_.is_symbol(); }
  bool is_private() const { return is_symbol() && as_symbol()->is_private(); }
  uint32_t as_index() const { return static_cast<uint32_t>(word_.as_int32()); }
  String* as_name() const { return word_.as_string(); }
  Symbol* as_symbol() const { return word_.as<Symbol>(); }

  Value word() const { return word_; }  // For keeping keys among values; not the key's JavaScript value.
  Value to_value(Vm& vm) const;         // A string or a symbol.
  uint32_t hash() const { return static_cast<uint32_t>((word_.bits() * 0x9e37'79b9'7f4a'7c15) >> 32); }
  bool operator==(const PropertyKey&) const = default;

 private:
  static PropertyKey intern(Vm& vm, String* text);

  Value word_;
};

using Attributes = uint8_t;
inline constexpr Attributes kFrozen = 0, kWritable = 1, kEnumerable = 2, kConfigurable = 4;
inline constexpr Attributes kAccessor = 8;  // The property's slot holds an Accessor.
inline constexpr Attributes kDefaultAttributes = kWritable | kEnumerable | kConfigurable;
inline constexpr Attributes kHidden = kWritable | kConfigurable;  // As built-in methods are.

// Never changed once it is in a slot.
struct Accessor : CellOf<CellKind::Accessor> {
  static Accessor* create(gc::Heap& heap, Value getter, Value setter) {
    auto* accessor = make_cell<Accessor>(heap);
    accessor->getter = getter;
    accessor->setter = setter;
    return accessor;
  }

  Value getter, setter;  // A function, or undefined.
};

// A property as an object has it. Absent if `value` is Empty.
struct Property {
  Value value;
  Attributes attributes = 0;

  explicit operator bool() const { return !value.is_empty(); }
  bool is_accessor() const { return (attributes & kAccessor) != 0; }
  bool is_writable() const { return (attributes & kWritable) != 0; }
  bool is_enumerable() const { return (attributes & kEnumerable) != 0; }
  bool is_configurable() const { return (attributes & kConfigurable) != 0; }
  const Accessor& accessor() const { return *value.as<Accessor>(); }
};

// Fits two registers, where the general form would go through memory.
template <>
class [[nodiscard]] Result<Property> {
 public:
  Result(Thrown) : property_{Value::from_bits(Value::kThrown)} {}
  Result(Property property) : property_(property) {}

  bool threw() const { return property_.value.bits() == Value::kThrown; }
  Property value() const { return property_; }

 private:
  Property property_;
};

// https://tc39.es/ecma262/#sec-property-descriptor-specification-type. Absent values are Empty.
struct PropertyDescriptor {
  Value value{}, getter{}, setter{};
  std::optional<bool> writable{}, enumerable{}, configurable{};

  static PropertyDescriptor data(Value value, Attributes attributes = kDefaultAttributes);
  static PropertyDescriptor of(Property property);
  bool is_accessor() const { return !getter.is_empty() || !setter.is_empty(); }
  bool is_data() const { return !value.is_empty() || writable.has_value(); }
};

// ValidateAndApplyPropertyDescriptor, less the applying: what the property becomes, or absent if the change is refused.
Property merge_descriptor(Vm& vm, Property current, bool is_extensible, const PropertyDescriptor& descriptor);

}  // namespace retrace
