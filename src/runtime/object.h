// An object is a shape id, its named slots (inline after the C++ struct, then in overflow storage) and its elements.
// It has no vtable and no destructor: an exotic class overrides internal methods through its shape.
//
// Dense elements are writable, enumerable and configurable, with Empty for a hole, and everything from `length` to
// `capacity` is Empty. Anything else makes the object sparse. The object traces both kinds of storage itself, so it is
// the owner in every write barrier.
#pragma once

#include <cstdint>
#include <span>

#include "runtime/field.h"
#include "runtime/property.h"
#include "runtime/result.h"
#include "runtime/shape.h"

namespace retrace {

// Lies just before the first element, inside a Bytes cell or, for an array that began small, in the array's own cell.
// Removing the first element moves it up by one word.
// Objects without elements share a constant one, which must not be written.
struct ElementsHeader {
  static constexpr int kLengthOffset = -8, kCapacityOffset = -4;  // From the first element.

  uint32_t length;
  uint32_t capacity;  // At most Object::kMaxDenseLength.
};
extern const ElementsHeader kNoElements;

// What a refused store, definition or deletion does: give false, or throw a TypeError that says why.
enum class OnFailure : bool { ReturnFalse, Throw };

// The internal methods that a class overrides; null means ordinary. Private names never reach them.
struct ExoticMethods {
  Result<Object*> (*get_prototype)(Vm&, Object*) = nullptr;
  Result<bool> (*set_prototype)(Vm&, Object*, Object* prototype) = nullptr;
  Result<bool> (*is_extensible)(Vm&, Object*) = nullptr;
  Result<bool> (*prevent_extensions)(Vm&, Object*) = nullptr;
  Result<Property> (*get_own)(Vm&, Object*, PropertyKey) = nullptr;
  Result<bool> (*define_own)(Vm&, Object*, PropertyKey, const PropertyDescriptor&) = nullptr;
  Result<bool> (*has)(Vm&, Object*, PropertyKey) = nullptr;
  Result<Value> (*get)(Vm&, Object*, PropertyKey, Value receiver) = nullptr;
  Result<bool> (*set)(Vm&, Object*, PropertyKey, Value value, Value receiver) = nullptr;
  Result<bool> (*remove)(Vm&, Object*, PropertyKey) = nullptr;
  Result<void> (*own_keys)(Vm&, Object*, RootedValues& key_words) = nullptr;
  // Whether a name or symbol is treated specially. If not, it behaves as on an ordinary object, and can be cached.
  // Null means that every key is special.
  bool (*intercepts)(PropertyKey) = nullptr;
};

class Object : public Cell {
 public:
  static constexpr CellKind kKind = CellKind::Object;
  static constexpr const ExoticMethods* kExotic = nullptr;  // A derived class may hide this with its own.
  static constexpr bool matches(CellKind kind) { return kind >= CellKind::Object; }

  static constexpr uint16_t kCallable = 1, kConstructor = 2;  // The top byte of `flags` is the derived class's.
  static constexpr uint16_t kImmutablePrototype = 4;
  static constexpr uint16_t kOneMiss = 8, kMisses = 0x78;  // Of a prototype: a count that property_cache.cpp keeps.
  static constexpr uint16_t kBeingJoined = 0x80;           // By Array.prototype.join.
  static constexpr uint32_t kMaxDenseLength = 1U << 28;

  static Object* create(Vm& vm);  // Like `{}`.
  static Object* create(Vm& vm, Object* prototype, uint32_t expected_properties = 0);

  Shape* shape(const gc::Heap& heap) const { return static_cast<Shape*>(heap.cell_with_id(shape_id)); }
  bool is_callable() const { return (flags & kCallable) != 0; }
  bool is_constructor() const { return (flags & kConstructor) != 0; }

  // The internal methods. https://tc39.es/ecma262/#sec-object-internal-methods-and-internal-slots
  Result<Object*> get_prototype(Vm& vm);
  Result<bool> set_prototype(Vm& vm, Object* prototype);
  Result<bool> is_extensible(Vm& vm);
  Result<bool> prevent_extensions(Vm& vm);
  Result<Property> get_own(Vm& vm, PropertyKey key);
  Result<bool> define_own(Vm& vm, PropertyKey key, const PropertyDescriptor& descriptor, OnFailure on_failure);
  Result<bool> has(Vm& vm, PropertyKey key);
  Result<Value> get(Vm& vm, PropertyKey key, Value receiver);
  Result<bool> set(Vm& vm, PropertyKey key, Value value, Value receiver, OnFailure on_failure);
  Result<bool> remove(Vm& vm, PropertyKey key, OnFailure on_failure);
  Result<void> own_keys(Vm& vm, RootedValues& key_words);  // Appends PropertyKey::word()s.

  // The same for an ordinary object, for exotic methods to fall back on.
  bool ordinary_set_prototype(Vm& vm, Object* prototype);
  void ordinary_prevent_extensions(Vm& vm);
  Property ordinary_get_own(Vm& vm, PropertyKey key);
  bool ordinary_define_own(Vm& vm, PropertyKey key, const PropertyDescriptor& descriptor);
  Result<bool> ordinary_has(Vm& vm, PropertyKey key);
  Result<Value> ordinary_get(Vm& vm, PropertyKey key, Value receiver);
  Result<bool> ordinary_set(Vm& vm, PropertyKey key, Value value, Value receiver);
  bool ordinary_remove(Vm& vm, PropertyKey key);
  void ordinary_own_keys(Vm& vm, RootedValues& key_words);

  // The specification's shorthands. The last two throw when refused.
  Result<Value> get(Vm& vm, PropertyKey key);
  Result<void> set(Vm& vm, PropertyKey key, Value value);
  Result<void> create_data_property(Vm& vm, PropertyKey key, Value value);

  // Adds or replaces an own property with no check at all, firing watchpoints. For objects that the caller is building.
  void put_own(Vm& vm, PropertyKey key, Value value, Attributes attributes = kDefaultAttributes);
  // Makes this a dictionary, with room for that many more keys.
  void make_dictionary(Vm& vm, uint32_t room = 0);
  // Makes what this holds watchable. Happens by itself when something inherits from it.
  void become_prototype(Vm& vm);

  Field<Value>& slot(SlotLocation location) {
    auto* base = reinterpret_cast<uint8_t*>(location.is_inline ? static_cast<Cell*>(this) : overflow_);
    return *reinterpret_cast<Field<Value>*>(base + location.offset);
  }
  void set_shape(gc::Heap& heap, Shape* shape) {
    shape_id = shape->id();
    heap.write_barrier(this, this, shape);
  }
  void grow_overflow(Vm& vm);  // Before adding a slot to an object whose shape is_full().

  ElementsHeader& elements_header() const { return reinterpret_cast<ElementsHeader*>(elements_)[-1]; }
  uint32_t dense_length() const { return elements_header().length; }
  // Writing through this needs a write barrier. It is stale after anything that may run user code.
  std::span<Value> elements() const { return {elements_, dense_length()}; }
  Value dense_element(uint32_t index) const { return index < dense_length() ? elements_[index] : Value::empty(); }
  void set_dense_element(gc::Heap& heap, uint32_t index, Value value) {
    elements_[index] = value;
    write_barrier(heap, this, elements_ + index, value);
  }
  // For objects with plain elements. Room grows geometrically, up to kMaxDenseLength.
  void reserve_elements(Vm& vm, uint32_t capacity);
  void set_dense_length(Vm& vm, uint32_t length);  // Adds holes, or drops elements.
  void drop_first_elements(uint32_t count);        // In constant time.

  void trace(gc::Heap& heap, gc::Marker& marker) const;

  // Public for compiled code.
  Bytes* overflow_;
  Value* elements_;
};

template <typename T>
inline constexpr ObjectClass kClassOf{T::kKind, sizeof(T), T::kExotic};

// Allocates an object with every member and slot zeroed. See field.h for what its members may be.
template <typename T = Object>
[[gnu::always_inline]] inline T* make_object(gc::Heap& heap, const Shape* shape) {
  static_assert(std::is_trivially_destructible_v<T>);
  T* object = static_cast<T*>(heap.allocate(shape->object_size()));
  object->shape_id = shape->id();
  object->kind = shape->object_class().kind;
  object->elements_ = reinterpret_cast<Value*>(const_cast<ElementsHeader*>(&kNoElements + 1));
  return object;
}

template <typename T, std::same_as<Vm> Machine>
T* make_object(Machine& vm, Object* prototype, uint32_t expected_properties = 0) {
  return make_object<T>(vm, Shape::root(vm, kClassOf<T>, prototype, expected_properties));
}

extern const ExoticMethods kArrayMethods;

// A dense array's length is its dense length, and is writable.
class Array : public CellOf<CellKind::Array, Object> {
 public:
  static constexpr const ExoticMethods* kExotic = &kArrayMethods;

  static Array* create(Vm& vm, uint32_t capacity = 0);  // Empty, with room.
  static Array* create(Vm& vm, std::span<const Value> values);
  static Result<Array*> create_with_length(Vm& vm, uint64_t length, Object* prototype = nullptr);  // ArrayCreate.

  uint32_t length() const { return dense_length() | sparse_length_; }
  // For an array that the caller is building. Empty adds a hole.
  void push(Vm& vm, Value value);

  uint32_t sparse_length_;  // Zero while dense.
};

// A Boolean, Number, String, Symbol or BigInt object.
struct PrimitiveObject : Object {
  static constexpr bool matches(CellKind kind) {
    return kind >= CellKind::BooleanObject && kind <= CellKind::BigIntObject;
  }
  static PrimitiveObject* create(Vm& vm, Value primitive, Object* prototype = nullptr);

  Value primitive;
};

}  // namespace retrace
