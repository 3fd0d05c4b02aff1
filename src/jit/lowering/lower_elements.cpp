// Indexed access to dense elements, typed arrays and strings.
#include <cmath>

#include "jit/lowering/lowering.h"
#include "runtime/raw_element.h"
#include "runtime/typed_array.h"

namespace retrace::jit {

namespace {

bool has_fast_path(ElementType type) { return type != ElementType::Float16 && !holds_bigints(type); }

// Compiled code reads the whole register.
int32_t clamp_to_byte(double number) { return clamp_to_uint8(number); }

}  // namespace

bool Lowering::lower_get_element() {
  if (site_->is_generic() || !in_[1].is(types::kNumber)) return false;
  if (in_[0].is(types::kString))
    return !site_->has(Site::kAbsent) && lower_character(NativeId::StringCharAt, in_[0], in_[1]);
  if (!in_[0].is(types::kObject)) return false;
  // A dense element is a plain data property whatever object has it, so this needs no shape.
  if (!site_->has(Site::kAbsent | Site::kTyped))
    return give(load_present_element(guarded(in_[0], types::kObject), as_index(in_[1])));

  return dispatch_on_shape(in_[0], [&](Node* shape, Node* object) {
    if (cell_of<Shape>(shape)->object_class().kind == CellKind::TypedArray) return lower_typed_load(shape, object);
    if (!site_->has(Site::kAbsent)) return give(load_present_element(object, as_index(in_[1])));
    if (!assume_plain_elements(shape)) return false;
    Node* index = as_index(in_[1]);
    index = ir_.guard(ir_.compare(Condition::GreaterEqual, index, ir_.int32(0)), true, index);
    Node* elements = load_elements(object);
    return give(ir_.emit(Op::LoadElementOrUndefined, {elements, index, load_length(elements), object}));
  });
}

bool Lowering::lower_set_element() {
  return in_[1].is(types::kNumber) && dispatch_on_shape(in_[0], [&](Node* shape, Node* object) {
           if (cell_of<Shape>(shape)->object_class().kind == CellKind::TypedArray)
             return instruction_->opcode == Opcode::SetElement && lower_typed_store(shape, object);
           if (!assume_plain_elements(shape)) return false;
           Node* index = as_index(in_[1]);
           // Knowing that it is a number saves the write barrier.
           if (in_[2].is(types::kNumber)) guarded(in_[2], in_[2].is(types::kInt32) ? types::kInt32 : types::kNumber);
           if (site_->has(Site::kAbsent)) {
             store_element(object, ir_.emit(Op::ExtendElements, {object, index}), index, in_[2].node);
           } else {
             Node* elements = load_elements(object);
             store_element(object, elements, in_bounds(index, load_length(elements)), in_[2].node);
           }
           return proceed();
         });
}

// Whether a hole in such an object reads as undefined, and can be filled with a plain store.
bool Lowering::assume_plain_elements(Node* shape) {
  const Shape& known = *cell_of<Shape>(shape);
  return known.object_class().kind <= CellKind::Arguments && known.has_plain_elements() &&
         try_ask(QueryKind::PlainHoles);
}

Node* Lowering::load_elements(Node* object) {
  return ir_.emit(Op::LoadElements, {object}, offsetof(Object, elements_));
}

Node* Lowering::load_length(Node* elements) {
  return ir_.emit(Op::LoadLength, {elements}, ElementsHeader::kLengthOffset);
}

Node* Lowering::in_bounds(Node* index, Node* length) {
  return ir_.guard(ir_.compare(Condition::Below, index, length), true, index);
}

Node* Lowering::load_present_element(Node* object, Node* index) {
  Node* elements = load_elements(object);
  Node* element = ir_.emit(Op::LoadElement, {elements, in_bounds(index, load_length(elements)), object});
  return ir_.guard_type(element, types::kValue);
}

void Lowering::store_element(Node* object, Node* elements, Node* index, Node* value) {
  value = ir_.box(value);
  ir_.emit(Op::StoreElement, {elements, index, value});
  if (needs_barrier(object, value)) ir_.emit(Op::ElementBarrier, {object, value, elements, index});
}

bool Lowering::with_index(Operand index, Node* length, Node* beyond, const std::function<void(Node*)>& lower_inside) {
  Node* position = as_index(index);
  if (!site_->has(Site::kAbsent)) return lower_inside(in_bounds(position, length)), true;
  fork(
      ir_.compare(Condition::Below, position, length), [&] { lower_inside(ir_.pin(position)); }, [&] { give(beyond); });
  return true;
}

bool Lowering::lower_typed_load(Node* shape, Node* array) {
  ElementType type = TypedArray::type_of(*cell_of<Shape>(shape));
  if (!has_fast_path(type)) return false;
  Node* length = ir_.emit(Op::LoadTypedLength, {array}, offsetof(TypedArray, length));
  return with_index(in_[1], length, undefined(), [&](Node* index) {
    Node* bytes = ir_.emit(Op::LoadTypedData, {array}, offsetof(TypedArray, data));
    Node* value = ir_.emit_as(Op::LoadTyped, holds_floats(type) ? Rep::Double : Rep::Int32, {bytes, index, array},
                              static_cast<int64_t>(type));
    give(type == ElementType::Uint32 ? from_uint32(value) : value);
  });
}

bool Lowering::lower_typed_store(Node* shape, Node* array) {
  ElementType type = TypedArray::type_of(*cell_of<Shape>(shape));
  Operand source = in_[2];
  if (!has_fast_path(type) || !source.is(types::kNumber | types::kOddball)) return false;
  Node* value = nullptr;
  if (holds_floats(type)) {
    value = as_double(source);
  } else if (type != ElementType::Uint8Clamped) {
    value = truncated(source);
  } else if (source.is(types::kInt32)) {
    value = ir_.emit(Op::MaxInt32, {ir_.emit(Op::MinInt32, {as_int32(source), ir_.int32(UINT8_MAX)}), ir_.int32(0)});
  } else {
    value = ir_.emit_as(Op::CallPure, Rep::Int32, {helper(clamp_to_byte, "clamp_to_byte"), as_double(source)});
  }
  Node* length = ir_.emit(Op::LoadTypedLength, {array}, offsetof(TypedArray, length));
  return with_index(in_[1], length, nullptr, [&](Node* index) {
    Node* bytes = ir_.emit(Op::LoadTypedData, {array}, offsetof(TypedArray, data));
    ir_.emit(Op::StoreTyped, {bytes, index, value, array}, static_cast<int64_t>(type));
    proceed();
  });
}

Node* Lowering::string_length(Node* string) {
  if (string->origin()->op == Op::CharacterString) return ir_.int32(1);
  return ir_.emit_as(Op::LoadFixed, Rep::Int32, {string}, offsetof(String, length_));
}

bool Lowering::lower_character(NativeId method, Operand string, Operand index) {
  constexpr int32_t kLeadMask = 0xfc00, kLead = 0xd800;

  Node* text = guarded(string, types::kString);
  Node* beyond = method == NativeId::StringCharAt       ? constant(String::empty_string())
                 : method == NativeId::StringCharCodeAt ? constant(Value::number(NAN))
                                                        : undefined();
  return with_index(index, string_length(text), beyond, [&](Node* position) {
    Node* unit = ir_.emit(Op::LoadCodeUnit, {ir_.emit(Op::Flatten, {text}), position});
    if (method == NativeId::StringCodePointAt)
      ir_.guard(ir_.compare(Condition::Equal, ir_.emit(Op::And, {unit, ir_.int32(kLeadMask)}), ir_.int32(kLead)),
                false);
    give(method == NativeId::StringCharAt ? character_string(unit) : unit);
  });
}

Node* Lowering::character_string(Node* code_unit) {
  Node* latin1 = in_bounds(code_unit, ir_.int32(std::size(kSingleCharacterStrings.strings)));
  return ir_.emit(Op::CharacterString, {static_data(&kSingleCharacterStrings, "characters"), latin1});
}

}  // namespace retrace::jit
