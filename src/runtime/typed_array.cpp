#include "runtime/typed_array.h"

#include <array>
#include <optional>

#include "runtime/array_buffer.h"
#include "runtime/number.h"
#include "runtime/raw_element.h"
#include "runtime/vm.h"

namespace retrace {

namespace {

constexpr std::array<ObjectClass, kElementTypeCount> kClasses = [] {
  std::array<ObjectClass, kElementTypeCount> classes{};
  classes.fill({CellKind::TypedArray, sizeof(TypedArray), &kTypedArrayMethods});
  return classes;
}();

// https://tc39.es/ecma262/#sec-canonicalnumericindexstring
bool is_numeric_name(PropertyKey key) {
  if (!key.is_name() || key.as_name()->empty()) return false;
  StringView name = key.as_name()->flat_view();
  char16_t first = name[0];
  if ((first < '0' || first > '9') && first != '-' && first != 'I' && first != 'N') return false;
  NumberBuffer buffer;
  return name == "-0" || name == StringView(format_number(string_to_number(name), buffer));
}

// The element that a numeric key means. Buffers are too short for any but an array index to be in bounds.
std::optional<size_t> numeric_index(PropertyKey key) {
  if (key.is_index()) return key.as_index();
  return is_numeric_name(key) ? std::optional(SIZE_MAX) : std::nullopt;
}

TypedArray* view_of(Object* object) { return static_cast<TypedArray*>(object); }

Result<bool> prevent_extensions(Vm& vm, Object* object) {
  const TypedArray* view = view_of(object);
  bool can_change_length =
      view->declared_length == TypedArray::kTracksBuffer || (view->buffer->is_resizable && !view->buffer->is_shared());
  if (can_change_length) return false;
  object->ordinary_prevent_extensions(vm);
  return true;
}

Result<Property> get_own(Vm& vm, Object* object, PropertyKey key) {
  std::optional<size_t> index = numeric_index(key);
  if (!index) return object->ordinary_get_own(vm, key);
  if (*index >= view_of(object)->length) return Property{};
  return Property{view_of(object)->get(vm, *index), kDefaultAttributes};
}

Result<bool> define_own(Vm& vm, Object* object, PropertyKey key, const PropertyDescriptor& descriptor) {
  std::optional<size_t> index = numeric_index(key);
  if (!index) return object->ordinary_define_own(vm, key, descriptor);
  if (*index >= view_of(object)->length || descriptor.is_accessor() || descriptor.configurable == false ||
      descriptor.enumerable == false || descriptor.writable == false) {
    return false;
  }
  if (!descriptor.value.is_empty()) TRY(view_of(object)->set(vm, *index, descriptor.value));
  return true;
}

Result<bool> has(Vm& vm, Object* object, PropertyKey key) {
  std::optional<size_t> index = numeric_index(key);
  if (!index) return object->ordinary_has(vm, key);
  return *index < view_of(object)->length;
}

Result<Value> get(Vm& vm, Object* object, PropertyKey key, Value receiver) {
  std::optional<size_t> index = numeric_index(key);
  if (!index) return object->ordinary_get(vm, key, receiver);
  return *index < view_of(object)->length ? view_of(object)->get(vm, *index) : Value::undefined();
}

Result<bool> set(Vm& vm, Object* object, PropertyKey key, Value value, Value receiver) {
  if (std::optional<size_t> index = numeric_index(key)) {
    if (receiver == Value(object)) {
      TRY(view_of(object)->set(vm, *index, value));
      return true;
    }
    if (*index >= view_of(object)->length) return true;
  }
  return object->ordinary_set(vm, key, value, receiver);
}

Result<bool> remove(Vm& vm, Object* object, PropertyKey key) {
  std::optional<size_t> index = numeric_index(key);
  return index ? *index >= view_of(object)->length : object->ordinary_remove(vm, key);
}

Result<void> own_keys(Vm& vm, Object* object, RootedValues& key_words) {
  size_t length = view_of(object)->length;
  if (length > Object::kMaxDenseLength) return vm.range_error("Too many properties to enumerate");
  for (uint32_t index = 0; index < length; ++index) key_words.push_back(PropertyKey::from_index(index).word());
  object->ordinary_own_keys(vm, key_words);
  return {};
}

}  // namespace

// https://tc39.es/ecma262/#sec-typedarray-exotic-objects
constexpr ExoticMethods kTypedArrayMethods{
    .prevent_extensions = prevent_extensions,
    .get_own = get_own,
    .define_own = define_own,
    .has = has,
    .get = get,
    .set = set,
    .remove = remove,
    .own_keys = own_keys,
    .intercepts = is_numeric_name,
};

ElementType TypedArray::type_of(const Shape& shape) {
  return static_cast<ElementType>(&shape.object_class() - kClasses.data());
}

Shape* TypedArray::plain_shape(Vm& vm, ElementType type) {
  return vm.realm->shape_for(vm, kClasses[static_cast<size_t>(type)], prototype_of(type));
}

Result<TypedArray*> TypedArray::create(Vm& vm, ElementType type, uint64_t length, Object* prototype) {
  if (length > ArrayBuffer::kMaxByteLength >> element_shift(type)) {
    return vm.range_error("Invalid typed array length: {}", static_cast<double>(length));
  }
  return create(vm, type, TRY(ArrayBuffer::create(vm, length << element_shift(type))), 0, length, prototype);
}

TypedArray* TypedArray::create(Vm& vm, ElementType type, ArrayBuffer* buffer, size_t byte_offset,
                               size_t declared_length, Object* prototype) {
  Shape* shape =
      prototype == nullptr ? plain_shape(vm, type) : Shape::root(vm, kClasses[static_cast<size_t>(type)], prototype, 0);
  auto* view = make_object<TypedArray>(vm, shape);
  view->buffer.initialize(buffer);
  view->type = type;
  view->byte_offset = byte_offset;
  view->declared_length = declared_length;
  view->refresh();
  buffer->add_view(vm, view);
  return view;
}

Value TypedArray::get(Vm& vm, size_t index) const { return load_element(vm, type, address_of(index)); }

Result<void> TypedArray::set(Vm& vm, size_t index, Value value) {
  Value converted = TRY(to_element_value(vm, type, value));
  if (index < length) store_element(type, address_of(index), converted);
  return {};
}

bool TypedArray::is_out_of_bounds() const {
  size_t declared_size = declared_length == kTracksBuffer ? 0 : declared_length << element_shift(type);
  return buffer->is_detached() || byte_offset + declared_size > buffer->byte_length;
}

Result<void> TypedArray::require_in_bounds(Vm& vm) const {
  if (length != 0 || !is_out_of_bounds()) return {};
  TRY(buffer->require_attached(vm));
  return vm.type_error("The typed array is out of the bounds of its buffer");
}

void TypedArray::refresh() {
  if (is_out_of_bounds()) {
    data = nullptr;
    length = 0;
    return;
  }
  data = buffer->data + byte_offset;
  length =
      declared_length == kTracksBuffer ? (buffer->byte_length - byte_offset) >> element_shift(type) : declared_length;
}

}  // namespace retrace
