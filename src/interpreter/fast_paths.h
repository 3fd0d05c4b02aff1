// The common cases of the hot ops, in line. The dispatch loop tries one before it calls the op's `execute` function,
// and `execute` starts with the same one, since compiled code comes straight to it.
//
// A fast path takes the op's operands as `execute` does. It either does the whole op and gives true, or changes nothing
// but feedback and gives false. It may allocate, but never throws or runs user code, so it needs no frame.pc.
#pragma once

#include <concepts>
#include <cstdint>

#include "runtime/code.h"
#include "runtime/conversions.h"
#include "runtime/property_cache.h"
#include "runtime/typed_array.h"
#include "runtime/vm.h"

// Returns from an `execute` function if the fast path did the job.
#define TRY_FAST(...)                                                                         \
  if (Value fast_result; FastPaths{vm, code}.run(op, fast_result __VA_OPT__(, ) __VA_ARGS__)) \
  return ::retrace::completion_of(op, fast_result)

namespace retrace {

namespace op = bytecode::op;

template <typename Op>
concept HasResult = requires(Op op) { op.result; };

template <typename Op, typename... Ops>
concept OneOf = (std::same_as<Op, Ops> || ...);

template <typename Op>
auto completion_of(const Op&, [[maybe_unused]] Value result) {
  if constexpr (HasResult<Op>) {
    return Result<Value>(result);
  } else {
    return Result<void>();
  }
}

template <typename Op>
concept Relational = OneOf<Op, op::Less, op::LessEqual, op::Greater, op::GreaterEqual, op::JumpIfLess,
                           op::JumpIfLessEqual, op::JumpIfGreater, op::JumpIfGreaterEqual>;
template <typename Op>
concept StrictEquality = OneOf<Op, op::StrictEqual, op::JumpIfStrictEqual>;
template <typename Op>
concept Equality = StrictEquality<Op> || OneOf<Op, op::Equal, op::JumpIfEqual>;
template <typename Op>
concept Bitwise = OneOf<Op, op::BitAnd, op::BitOr, op::BitXor, op::ShiftLeft, op::ShiftRight>;

template <typename Op, typename T>
constexpr bool relation_holds(T left, T right) {
  if constexpr (OneOf<Op, op::Less, op::JumpIfLess>) return left < right;
  if constexpr (OneOf<Op, op::LessEqual, op::JumpIfLessEqual>) return left <= right;
  if constexpr (OneOf<Op, op::Greater, op::JumpIfGreater>) return left > right;
  if constexpr (OneOf<Op, op::GreaterEqual, op::JumpIfGreaterEqual>) return left >= right;
  return left == right;
}

// All of a class is strict, even the parts that a sloppy function evaluates.
inline bool is_strict_at(const Code& code, const void* op) {
  const bytecode::FunctionBody& body = *code.body;
  return code.info->is_strict || (!body.strictness_changes.empty() &&
                                  body.is_in_class(body.offset_of(static_cast<const bytecode::Instruction*>(op))));
}

inline OnFailure on_failure_at(const Code& code, const void* op) {
  return is_strict_at(code, op) ? OnFailure::Throw : OnFailure::ReturnFalse;
}

#define FAST __attribute__((always_inline))

struct FastPaths {
  Vm& vm;
  Code& code;
  uint64_t tag = Value::kNumberTag;  // A variable, so that the dispatch loop can keep it in a register.

  // Value's own tests and conversions, on that variable.
  FAST bool is_int32(Value value) const { return value.bits() >= tag; }
  FAST bool are_int32(Value left, Value right) const { return (left.bits() & right.bits()) >= tag; }
  FAST bool is_number(Value value) const { return (value.bits() & tag) != 0; }
  FAST bool is_cell(Value value) const { return (value.bits() & (tag + Value::kOtherTag)) == 0; }
  FAST Value box(int32_t number) const { return Value::from_bits(tag | static_cast<uint32_t>(number)); }
  FAST Value box(double number) const { return Value::from_bits(std::bit_cast<uint64_t>(number) - tag); }
  FAST Value box_unsigned(uint32_t number) const {
    if (number > INT32_MAX) [[unlikely]]
      return box(static_cast<double>(number));
    return box(static_cast<int32_t>(number));
  }
  FAST bool unbox(Value value, double& number) const {
    if (is_int32(value)) {
      number = value.as_int32();
      return true;
    }
    number = std::bit_cast<double>(value.bits() + tag);
    return is_number(value);
  }
  FAST bool truncate(Value value, int32_t& number) const {
    if (is_int32(value)) [[likely]] {
      number = value.as_int32();
      return true;
    }
    auto real = std::bit_cast<double>(value.bits() + tag);
    if (!is_number(value) || !(__builtin_fabs(real) < 0x1p63)) [[unlikely]]
      return false;
    number = static_cast<int32_t>(static_cast<int64_t>(real));
    return true;
  }
  FAST bool is_truthy(Value value) const {
    if (value.bits() == Value::kTrue) return true;
    if (value.bits() <= Value::kUndefined) return false;
    if (is_int32(value)) return value.as_int32() != 0;
    if (is_number(value)) return __builtin_fabs(std::bit_cast<double>(value.bits() + tag)) > 0;
    return value.as_cell()->kind >= CellKind::Object || cell_to_boolean(value.as_cell());
  }
  FAST void note(const auto& op, Feedback seen) const { code.feedback_at(&op) |= seen; }
  FAST static bool give(Value& result, Value value) {
    result = value;
    return true;
  }

  // For an op whose fast path covers every case.
  FAST auto complete(const auto& op, auto... operands) const {
    Value result;
    run(op, result, operands...);
    return completion_of(op, result);
  }

  // Constants.

  FAST bool run(const op::LoadUndefined&, Value& result) const { return give(result, Value::undefined()); }
  FAST bool run(const op::LoadNull&, Value& result) const { return give(result, Value::null()); }
  FAST bool run(const op::LoadEmpty&, Value& result) const { return give(result, Value::empty()); }
  FAST bool run(const op::LoadBoolean& op, Value& result) const { return give(result, Value::boolean(op.value != 0)); }
  FAST bool run(const op::LoadInt& op, Value& result) const { return give(result, box(op.value)); }
  FAST bool run(const op::LoadNumber& op, Value& result) const {
    return give(result, box(code.body->numbers[op.number]));
  }
  FAST bool run(const op::LoadString& op, Value& result) const { return give(result, code.strings[op.text]); }

  // Arithmetic.

  template <OneOf<op::Add, op::Subtract, op::Multiply> Op>
  FAST bool run(const Op& op, Value& result, Value left, Value right) const {
    double x, y;
    if (are_int32(left, right)) [[likely]] {
      int32_t a = left.as_int32(), b = right.as_int32(), exact;
      bool overflows;
      if constexpr (std::same_as<Op, op::Add>) {
        overflows = __builtin_add_overflow(a, b, &exact);
      } else if constexpr (std::same_as<Op, op::Subtract>) {
        overflows = __builtin_sub_overflow(a, b, &exact);
      } else {
        overflows = __builtin_mul_overflow(a, b, &exact) || (exact == 0 && (a | b) < 0);
      }
      if (!overflows) [[likely]]
        return give(result, box(exact));
      x = a, y = b;
      note(op, kSawOverflow);
    } else if (unbox(left, x) && unbox(right, y)) [[likely]] {
      note(op, kSawDouble);
    } else {
      return false;
    }
    return give(result, box(std::same_as<Op, op::Add> ? x + y : std::same_as<Op, op::Subtract> ? x - y : x * y));
  }
  FAST bool run(const op::Divide& op, Value& result, Value left, Value right) const {
    double x, y;
    if (!unbox(left, x) || !unbox(right, y)) [[unlikely]]
      return false;
    Value quotient = Value::number(x / y);
    if (!are_int32(left, right)) {
      note(op, kSawDouble);
    } else if (!is_int32(quotient)) {
      note(op, kSawOverflow);
    }
    return give(result, quotient);
  }
  FAST bool run(const op::Remainder&, Value& result, Value left, Value right) const {
    if (!are_int32(left, right) || left.as_int32() < 0 || right.as_int32() <= 0) return false;
    return give(result, box(left.as_int32() % right.as_int32()));
  }
  template <OneOf<op::Increment, op::Decrement> Op>
  FAST bool run(const Op& op, Value& result, Value value) const {
    constexpr int32_t kStep = std::same_as<Op, op::Increment> ? 1 : -1;
    if (int32_t exact; is_int32(value) && !__builtin_add_overflow(value.as_int32(), kStep, &exact)) [[likely]]
      return give(result, box(exact));
    double number;
    if (!unbox(value, number)) return false;
    note(op, is_int32(value) ? kSawOverflow : kSawDouble);
    return give(result, box(number + kStep));
  }
  FAST bool run(const op::Negate& op, Value& result, Value value) const {
    if (is_int32(value) && (value.as_int32() & INT32_MAX) != 0) return give(result, box(-value.as_int32()));
    double number;
    if (!unbox(value, number)) return false;
    note(op, is_int32(value) ? kSawOverflow : kSawDouble);
    return give(result, box(-number));
  }
  template <Bitwise Op>
  FAST bool run(const Op&, Value& result, Value left, Value right) const {
    int32_t a, b;
    if (!truncate(left, a) || !truncate(right, b)) [[unlikely]]
      return false;
    if constexpr (std::same_as<Op, op::BitAnd>) return give(result, box(a & b));
    if constexpr (std::same_as<Op, op::BitOr>) return give(result, box(a | b));
    if constexpr (std::same_as<Op, op::BitXor>) return give(result, box(a ^ b));
    if constexpr (std::same_as<Op, op::ShiftLeft>) return give(result, box(a << (b & 31)));
    return give(result, box(a >> (b & 31)));
  }
  FAST bool run(const op::ShiftRightUnsigned& op, Value& result, Value left, Value right) const {
    int32_t a, b;
    if (!truncate(left, a) || !truncate(right, b)) [[unlikely]]
      return false;
    if (!are_int32(left, right)) [[unlikely]]
      note(op, kSawDouble);
    uint32_t shifted = static_cast<uint32_t>(a) >> (b & 31);
    if (shifted > INT32_MAX) [[unlikely]]
      note(op, kSawOverflow);
    return give(result, box_unsigned(shifted));
  }
  FAST bool run(const op::BitNot&, Value& result, Value value) const {
    int32_t number;
    return truncate(value, number) && give(result, box(~number));
  }
  FAST bool run(const op::Not&, Value& result, Value value) const {
    return give(result, Value::boolean(!is_truthy(value)));
  }

  // Conversions that have nothing to do.

  FAST bool run(const OneOf<op::ToNumber, op::ToNumeric> auto&, Value& result, Value value) const {
    return is_number(value) && give(result, value);
  }
  FAST bool run(const OneOf<op::ToObject, op::CoerceThis> auto&, Value& result, Value value) const {
    return is_cell(value) && value.as_cell()->is<Object>() && give(result, value);
  }
  FAST bool run(const op::ToPropertyKey&, Value& result, Value value) const {
    return !(is_cell(value) && value.as_cell()->is<Object>()) && give(result, value);
  }
  FAST bool run(const op::RequireCoercible&, Value&, Value value) const { return !value.is_nullish(); }
  FAST bool run(const op::RequireNewTarget&, Value&, Value new_target) const { return !new_target.is_undefined(); }

  // Comparisons, for the ops that give a boolean and those that jump alike.

  template <typename Op>
  FAST bool test(const Op&, bool& holds, Value left, Value right) const {
    if (are_int32(left, right)) [[likely]] {
      holds = relation_holds<Op>(left.as_int32(), right.as_int32());
      return true;
    }
    if (double x, y; unbox(left, x) && unbox(right, y)) {
      holds = relation_holds<Op>(x, y);
      return true;
    }
    if constexpr (Equality<Op>) {
      holds = left == right;
      if (holds) return true;
      if (is_cell(left) && is_cell(right)) {
        const Cell *a = left.as_cell(), *b = right.as_cell();
        if (a->kind == CellKind::String && b->kind == CellKind::String) {
          return (a->flags & b->flags & String::kAtom) != 0 ||
                 left.as_string()->length() != right.as_string()->length();
        }
        return a->is<Object>() && b->is<Object>();
      }
      if constexpr (StrictEquality<Op>) return true;
      holds = left.is_nullish() && right.is_nullish();
      return left.is_nullish() || right.is_nullish();
    }
    return false;
  }
  template <typename Op>
    requires Relational<Op> || Equality<Op>
  FAST bool run(const Op& op, Value& result, Value left, Value right) const {
    bool holds;
    return test(op, holds, left, right) && give(result, Value::boolean(holds));
  }

  // Variables.

  FAST static Scope* scope_at(Value innermost, unsigned depth) {
    auto* scope = static_cast<Scope*>(innermost.as_cell());
    for (; depth > 0; --depth) scope = static_cast<Scope*>(scope->parent->as_cell());
    return scope;
  }
  FAST GlobalCell* cached_global(bytecode::operand::Cache cache) const {
    return static_cast<GlobalCell*>(code.caches[cache].access.value.as_cell());
  }
  FAST bool run(const op::NewScope& op, Value& result, Value parent) const {
    Scope* scope = Scope::create(vm, parent, op.size);
    if (std::exchange(code.feedback_at(&op), kDidOnce) == 0) [[unlikely]]
      scope->flags = Scope::kFirst;
    return give(result, scope);
  }
  FAST bool run(const OneOf<op::GetScoped, op::GetScopedConstant> auto& op, Value& result, Value scope) const {
    return give(result, scope_at(scope, op.depth)->slot(op.slot));
  }
  FAST bool run(const op::SetScoped& op, Value&, Value scope, Value value) const {
    Scope* owner = scope_at(scope, op.depth);
    if ((owner->flags & Scope::kWatched) != 0 && code.feedback_at(&op) != kDidOnce) [[unlikely]]
      return false;
    store(owner, owner->slot(op.slot), value);
    return true;
  }
  FAST bool run(const op::CheckInitialized&, Value&, Value value) const { return !value.is_empty(); }
  FAST bool run(const OneOf<op::GetGlobal, op::GetGlobalOrUndefined> auto& op, Value& result) const {
    GlobalCell* cell = cached_global(op.cache);
    return cell != nullptr && !cell->value->is_empty() && give(result, cell->value);
  }
  FAST bool run(const op::SetGlobal& op, Value&, Value value) const {
    GlobalCell* cell = cached_global(op.cache);
    if (cell == nullptr || !cell->is_mutated()) [[unlikely]]
      return false;
    store(cell, cell->value, value);
    return true;
  }

  // Named properties.

  // Field::set, but asking about the value first: in a hot loop, most stores into old cells are of numbers.
  FAST void store(const Cell* owner, Field<Value>& field, Value value) const {
    field.initialize(value);
    if (is_cell(value) && !value.is_empty()) vm.write_barrier(owner, &field, value.as_cell());
  }
  // For an answer that holds.
  FAST bool load(const PropertyAccess* access, Value& result, Value base) const {
    if (access == nullptr) return false;
    if (access->kind == PropertyAccess::Kind::OwnSlot) return give(result, base.as_object()->slot(access->location));
    return access->kind == PropertyAccess::Kind::Constant && give(result, access->value);
  }
  FAST bool load_cached(bytecode::operand::Cache index, auto key, Value& result, Value base) const {
    if (!is_cell(base)) [[unlikely]]
      return false;
    InlineCache& cache = code.caches[index];
    const PropertyAccess& access = cache.access;
    if (base.as_cell()->shape_id != cache.shape_id) [[unlikely]] {
      if (cache.shape_id != InlineCache::kStringId || base.as_cell()->kind != CellKind::String)
        return load(find_for_polymorphic(vm, cache, PropertyQuestion::Get, base.as_cell(), key()), result, base);
    } else if (access.kind == PropertyAccess::Kind::OwnSlot) [[likely]] {
      return give(result, base.as_object()->slot(access.location));
    }
    return access.kind == PropertyAccess::Kind::Constant && access.holds() && give(result, access.value);
  }
  FAST bool run(const op::GetNamed& op, Value& result, Value base) const {
    return load_cached(op.cache, [&]() FAST { return code.key(op.name); }, result, base);
  }
  FAST static bool reads_typed_length(const InlineCache& cache, const Cell* array) {
    const PropertyAccess& access = cache.access;
    return cache.shape_id == array->shape_id && access.kind == PropertyAccess::Kind::Accessor &&
           is_typed_length_getter(access.value) && access.holds();
  }
  FAST bool run(const op::GetLength& op, Value& result, Value base) const {
    if (!is_cell(base)) [[unlikely]]
      return false;
    CellKind kind = base.as_cell()->kind;
    if (kind == CellKind::Array) return give(result, box_unsigned(static_cast<Array*>(base.as_cell())->length()));
    if (kind == CellKind::String) return give(result, box(static_cast<int32_t>(base.as_string()->length())));
    if (kind == CellKind::TypedArray && reads_typed_length(code.caches[op.cache], base.as_cell()))
      return give(result, Value::integer(static_cast<int64_t>(static_cast<TypedArray*>(base.as_cell())->length)));
    return load_cached(op.cache, []() FAST { return PropertyKey(Atom::length); }, result, base);
  }
  // For an answer that holds.
  FAST bool store(const PropertyAccess& access, Object* object, Value value) const {
    if (access.kind != PropertyAccess::Kind::OwnSlot) {
      if (access.kind != PropertyAccess::Kind::AddSlot || access.grows) [[unlikely]]
        return false;
      object->set_shape(vm, access.new_shape);
    }
    store(object, object->slot(access.location), value);
    return true;
  }
  template <OneOf<op::SetNamed, op::DefineNamed> Op>
  FAST bool run(const Op& op, Value&, Value base, Value value) const {
    if (!is_cell(base)) [[unlikely]]
      return false;
    InlineCache& cache = code.caches[op.cache];
    if (base.as_cell()->shape_id == cache.shape_id) [[likely]] {
      const PropertyAccess& access = cache.access;
      return (access.kind == PropertyAccess::Kind::OwnSlot || access.holds()) && store(access, base.as_object(), value);
    }
    constexpr auto kQuestion = std::same_as<Op, op::SetNamed> ? PropertyQuestion::Set : PropertyQuestion::Define;
    const PropertyAccess* shared = find_for_polymorphic(vm, cache, kQuestion, base.as_cell(), code.key(op.name));
    return shared != nullptr && store(*shared, base.as_object(), value);
  }
  FAST bool run(const op::NewObject& op, Value& result) const {
    auto* shape = static_cast<Shape*>(code.caches[op.cache].access.value.as_cell());
    return shape != nullptr && give(result, make_object(vm, shape));
  }

  // Elements.

  FAST bool load_typed(const TypedArray& array, size_t index, Value& result) const {
    if (index >= array.length) [[unlikely]]
      return false;
    auto element = [&]<typename T>(T) FAST { return reinterpret_cast<const T*>(array.data)[index]; };
    auto real = [&](double number) FAST { return number == number ? box(number) : Value::number(number); };
    switch (array.type) {
      case ElementType::Int8:
        return give(result, box(element(int8_t{})));
      case ElementType::Uint8:
      case ElementType::Uint8Clamped:
        return give(result, box(element(uint8_t{})));
      case ElementType::Int16:
        return give(result, box(element(int16_t{})));
      case ElementType::Uint16:
        return give(result, box(element(uint16_t{})));
      case ElementType::Int32:
        return give(result, box(element(int32_t{})));
      case ElementType::Uint32:
        return give(result, box_unsigned(element(uint32_t{})));
      case ElementType::Float32:
        return give(result, real(element(float{})));
      case ElementType::Float64:
        return give(result, real(element(double{})));
      default:
        return false;
    }
  }
  FAST bool store_typed(const TypedArray& array, size_t index, Value value) const {
    if (index >= array.length) [[unlikely]]
      return false;
    auto put = [&]<typename T>(T element) FAST {
      reinterpret_cast<T*>(array.data)[index] = element;
      return true;
    };
    int32_t integer;
    double real;
    switch (array.type) {
      case ElementType::Int8:
      case ElementType::Uint8:
        return truncate(value, integer) && put(static_cast<uint8_t>(integer));
      case ElementType::Int16:
      case ElementType::Uint16:
        return truncate(value, integer) && put(static_cast<uint16_t>(integer));
      case ElementType::Int32:
      case ElementType::Uint32:
        return truncate(value, integer) && put(integer);
      case ElementType::Float32:
        return unbox(value, real) && put(static_cast<float>(real));
      case ElementType::Float64:
        return unbox(value, real) && put(real);
      default:
        return false;
    }
  }
  // Whether nothing can intercept a missing element of this object.
  FAST bool has_plain_holes(const Object* object) const {
    return object->kind <= CellKind::Arguments && object->shape(vm)->has_plain_elements() &&
           (vm.no_indexed_prototypes->flags & Watchpoint::kFired) == 0;
  }
  FAST bool run(const op::GetElement&, Value& result, Value base, Value key) const {
    if (!is_cell(base)) [[unlikely]]
      return false;
    if (!is_int32(key)) [[unlikely]] {
      // Only keys are in the table, so nothing else can match.
      uint32_t id = base.as_cell()->shape_id;
      return id != 0 &&
             load(SharedPropertyCache::find(vm, PropertyQuestion::Get, id, PropertyKey::from_word(key)), result, base);
    }
    auto index = static_cast<uint32_t>(key.as_int32());
    CellKind kind = base.as_cell()->kind;
    if (kind >= CellKind::Object) [[likely]] {
      const Object* object = base.as_object();
      if (index < object->dense_length()) [[likely]]
        return !object->elements_[index].is_empty() && give(result, object->elements_[index]);
      return kind == CellKind::TypedArray &&
             load_typed(*static_cast<const TypedArray*>(object), static_cast<size_t>(key.as_int32()), result);
    }
    const String* text = base.as_string();
    if (kind != CellKind::String || text->is_rope() || text->is_wide() || index >= text->length()) return false;
    return give(result, &kSingleCharacterStrings.strings[text->flat_view().latin1()[index]]);
  }
  FAST bool run(const op::SetElement&, Value&, Value base, Value key, Value value) const {
    if (!is_cell(base) || !is_int32(key) || !base.as_cell()->is<Object>()) [[unlikely]]
      return false;
    auto index = static_cast<uint32_t>(key.as_int32());
    Object* object = base.as_object();
    ElementsHeader& header = object->elements_header();
    if (index >= header.capacity) {
      return object->kind == CellKind::TypedArray &&
             store_typed(*static_cast<TypedArray*>(object), static_cast<size_t>(key.as_int32()), value);
    }
    auto& element = reinterpret_cast<Field<Value>&>(object->elements_[index]);
    if (element->is_empty()) {
      if (!has_plain_holes(object)) [[unlikely]]
        return false;
      if (index >= header.length) header.length = index + 1;
    }
    store(object, element, value);
    return true;
  }
};

#undef FAST

}  // namespace retrace
