#include "jit/link/link.h"

#include <algorithm>

#include "runtime/bound_function.h"
#include "runtime/code.h"
#include "runtime/named_properties.h"
#include "runtime/typed_array.h"

namespace retrace::jit {

namespace {

uint64_t traits_of_shape(const Shape& shape) {
  constexpr uint16_t kTelling = Shape::kDictionary | Shape::kNotExtensible | Shape::kPrototype | Shape::kSparse;
  CellKind kind = shape.object_class().kind;
  auto element_type = static_cast<uint64_t>(kind == CellKind::TypedArray ? TypedArray::type_of(shape) : ElementType{});
  return static_cast<uint64_t>(kind) | element_type << 8 | static_cast<uint64_t>(shape.flags & kTelling) << 16 |
         shape.object_size() << 32;
}

uint64_t traits_of_value(const Vm& vm, const Cell& cell) {
  uint64_t detail = 0;
  if (cell.kind == CellKind::String) detail = cell.flags & (String::kAtom | String::kArrayIndex);
  if (cell.kind == CellKind::Symbol) detail = cell.flags & Symbol::kPrivate;
  if (cell.kind == CellKind::NativeFunction) {
    const auto& function = static_cast<const NativeFunction&>(cell);
    if (function.realm == vm.realm) detail = static_cast<uint64_t>(function.id) + 1;
  }
  if (cell.kind == CellKind::Closure) {
    const Code& code = *static_cast<const Closure&>(cell).code;
    detail = static_cast<uint64_t>(code.info->kind) << 8 | code.closure_flags();
  }
  if (cell.kind == CellKind::BoundFunction) {
    const ValueArray* arguments = static_cast<const BoundFunction&>(cell).arguments;
    detail = arguments != nullptr ? arguments->size : 0;
  }
  return static_cast<uint64_t>(cell.kind) | detail << 8;
}

uint32_t hint_of_value(Value value) {
  if (value.is_string()) return value.as_string()->is_atom() ? value.as_string()->atom_hash() : 0;
  return value.is<Closure>() ? value.as<Closure>()->code->info->source_start : 0;
}

// The keys in order, and where the class is in its source. A dictionary's keys come and go.
uint32_t hint_of_shape(Vm& vm, const Shape& shape) {
  Value constructor =
      shape.prototype() != nullptr ? find_named(vm, shape.prototype(), Atom::constructor).value : Value::empty();
  uint32_t hint = constructor.is_empty() ? 0 : hint_of_value(constructor);
  for (uint32_t slot = 0; slot < shape.slot_count() && !shape.is_dictionary(); ++slot) {
    hint = hint * 31 + hint_of_value(shape.key_at(slot).word()) + shape.attributes_at(slot);
  }
  return hint;
}

std::string describe_key(Value word) {
  if (word.is_string()) return word.as_string()->flat_view().to_utf8();
  return word.is_int32() ? std::to_string(word.as_int32()) : "symbol";
}

std::string describe_shape(const Shape& shape) {
  constexpr uint32_t kMaxShown = 6;
  if (shape.is_dictionary()) return "{dictionary}";
  std::string text = shape.object_class().kind == CellKind::Array ? "array{" : "{";
  for (uint32_t slot = 0; slot < std::min(shape.slot_count(), kMaxShown); ++slot) {
    text += (slot > 0 ? ", " : "") + describe_key(shape.key_at(slot).word());
  }
  return text + (shape.slot_count() > kMaxShown ? ", ...}" : "}");
}

std::string describe_value(Value value) {
  constexpr uint32_t kMaxShown = 24;
  if (value.is_string() && !value.as_string()->is_rope()) {
    StringView text = value.as_string()->flat_view();
    return '"' + text.substring(0, std::min(text.length(), kMaxShown)).to_utf8() + '"';
  }
  if (const auto* closure = value.as_if<Closure>()) return "function " + closure->code->info->name;
  if (value.is<NativeFunction>()) return "built-in";
  return value.is_object() ? "object" : value.is<Scope>() ? "scope" : "primitive";
}

}  // namespace

Binding Binding::of(Code* code) { return {LinkKind::Code, reinterpret_cast<uintptr_t>(code), code}; }

uint64_t traits_of(const Vm& vm, const Binding& binding) {
  if (binding.kind == LinkKind::Shape) return traits_of_shape(*static_cast<Shape*>(binding.cell));
  return binding.kind == LinkKind::Value ? traits_of_value(vm, *binding.cell) : 0;
}

uint32_t hint_of(Vm& vm, const Binding& binding) {
  return binding.kind == LinkKind::Shape ? hint_of_shape(vm, *static_cast<Shape*>(binding.cell))
                                         : hint_of_value(binding.cell);
}

std::string describe(const Binding& binding) {
  switch (binding.kind) {
    case LinkKind::Value:
      return describe_value(binding.cell);
    case LinkKind::Shape:
      return describe_shape(*static_cast<const Shape*>(binding.cell));
    case LinkKind::Code:
      return "code " + static_cast<const Code*>(binding.cell)->info->name;
    default:
      return "";
  }
}

}  // namespace retrace::jit
