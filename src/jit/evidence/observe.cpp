#include "jit/evidence/observe.h"

#include "jit/link/queries.h"
#include "jit/link/slow_paths.h"
#include "runtime/bound_function.h"
#include "runtime/characters.h"
#include "runtime/iteration.h"
#include "runtime/scope_watch.h"
#include "runtime/typed_array.h"
#include "runtime/vm.h"

namespace retrace::jit {

namespace {

namespace op = bytecode::op;

bool is_object(Value value) { return !value.is_empty() && value.is_object(); }

// Beyond every length, unless it is a non-negative int32.
uint32_t index_of(Value key) {
  if (key.is_number()) key = Value::number(key.as_number());
  return key.is_int32() && key.as_int32() >= 0 ? static_cast<uint32_t>(key.as_int32()) : UINT32_MAX;
}

class Observer {
 public:
  Observer(Vm& vm, Frame& frame, Site& site)
      : vm_(vm), code_(*frame.code), instruction_(*frame.pc), registers_(frame.registers()), site_(site) {}

  Closure* run() {
    size_t count = 0;
    for (bytecode::OperandInfo operand : instruction_.info().operands()) {
      if (operand.kind == bytecode::OperandKind::In)
        note_operand(count++, registers_[instruction_.read<Register>(operand)]);
    }
    // Feedback covers the executions before this one.
    if ((code_.feedback_at(&instruction_) & kSawOverflow) != 0) site_.result |= types::kDouble;
    switch (instruction_.opcode) {
      case Opcode::Divide:
      case Opcode::Remainder:
        // Integer division is compiled only for a positive divisor.
        if (in_[1].is_int32() && in_[1].as_int32() <= 0) site_.result |= types::kDouble;
        break;
      case Opcode::GetNamed:
        observe_access(analyze_get, code_.key(instruction_.as<op::GetNamed>().name));
        break;
      case Opcode::SetNamed:
        observe_access(analyze_set, code_.key(instruction_.as<op::SetNamed>().name));
        break;
      case Opcode::GetLength:
        observe_access(analyze_get, Atom::length);
        break;
      case Opcode::DefineNamed:
      case Opcode::GetPrototype:
      case Opcode::GetIterator:
      case Opcode::IteratorClose:
        note_shape();
        break;
      case Opcode::GetElement:
      case Opcode::SetElement:
      case Opcode::Define:
      case Opcode::GetPrivate:
      case Opcode::SetPrivate:
      case Opcode::DefinePrivate:
        observe_element();
        break;
      case Opcode::HasProperty:
        require(is_object(in_[1]) && !in_[1].as_object()->dense_element(index_of(in_[0])).is_empty());
        break;
      case Opcode::IteratorStep:
        observe_iterator_step();
        break;
      case Opcode::Call: {
        bytecode::operand::Range slots = instruction_.as<op::Call>().slots;
        observe_call({registers_ + slots.first, slots.count});
        break;
      }
      case Opcode::CallSpread:
        note_callee(in_[0]);
        break;
      case Opcode::Construct:
        observe_construct(registers_[instruction_.as<op::Construct>().slots.first], in_[0]);
        break;
      case Opcode::ConstructSpread:
        observe_construct(in_[0], in_[1]);
        break;
      case Opcode::InstanceOf:
        key_ = in_[1].as_if<Closure>();
        require(key_ != nullptr && !in_[0].is_kind(CellKind::Proxy));
        break;
      case Opcode::GetScoped:
        observe_variable(instruction_.as<op::GetScoped>());
        break;
      case Opcode::GetScopedConstant:
        observe_variable(instruction_.as<op::GetScopedConstant>());
        break;
      case Opcode::SetScoped:
        observe_variable(instruction_.as<op::SetScoped>());
        break;
      default:
        break;
    }
    if (key_ != nullptr || site_.has(Site::kKeyed)) site_.note_key(key_);
    site_.flags |= Site::kRan;
    if (site_.has(Site::kKeyed) || has_cell_) vm_.write_barrier(&code_);
    return callee_;
  }

 private:
  void note_operand(size_t index, Value value) {
    in_[index] = value;
    site_.operands[index] |= type_of_value(value);
  }
  Shape* note_shape() {
    if (!is_object(in_[0])) return nullptr;
    Shape* shape = in_[0].as_object()->shape(vm_);
    if (!site_.shapes.add(shape)) return shape;
    has_cell_ = true;
    const auto* typed = in_[0].as_if<TypedArray>();
    uint32_t kind = typed != nullptr ? static_cast<uint32_t>(typed->type) + 1 : 0;
    bool is_plain = (typed != nullptr || in_[0].is<Array>()) && shape == plain_array_shape(vm_, kind);
    site_.flags |= Site::kShaped;
    site_.detail |= is_plain ? 1U << kind : Site::kOtherShape;
    return shape;
  }
  void require(bool is_usual) {
    if (!is_usual) site_.flags |= Site::kGeneric;
  }

  void observe_access(PropertyAccess (*analyze)(Vm&, Shape*, PropertyKey), PropertyKey key) {
    Shape* shape = note_shape();
    if (shape == nullptr || (!has_cell_ && !site_.shapes.is_overflowed() && !site_.has(Site::kIrregular))) return;
    if (key == Atom::length && in_[0].is<Array>()) {
      site_.flags |= Site::kIrregular;
      return;
    }
    using enum PropertyAccess::Kind;
    PropertyAccess access = analyze(vm_, shape, key);
    require(access.kind != Uncacheable);
    if (access.kind == Uncacheable || access.kind == OwnAccessor || access.kind == Accessor)
      site_.flags |= Site::kIrregular;
    if (access.kind == Accessor) callee_ = access.value.as_if<Closure>();
  }

  // A function's own scope is the first of its kind only because this is its first call. A module is run just once.
  template <typename Access>
  void observe_variable(const Access& access) {
    bool is_own = access.scope != bytecode::kScopeRegister && code_.info != code_.source->top_level.get();
    Value scope = in_[0];
    for (uint16_t depth = 0;; ++depth, scope = scope.as<Scope>()->parent) {
      if (key_ == nullptr && (scope.as_cell()->flags & Scope::kFirst) != 0 && (depth > 0 || !is_own)) {
        key_ = scope.as_cell();
        site_.detail = depth;
      }
      if (depth == access.depth) break;
    }
    // If it is going to change, it had better do so before anything is compiled.
    if (std::same_as<Access, op::GetScoped> && key_ != nullptr && site_.key == nullptr && !site_.has(Site::kManyKeys) &&
        is_steady(scope.as<Scope>()->slot(access.slot)))
      watch_variable(vm_, *scope.as<Scope>(), access.slot);
  }

  void observe_element() {
    bool is_store = instruction_.opcode == Opcode::SetElement || instruction_.opcode == Opcode::Define;
    if (in_[1].is_symbol()) key_ = in_[1].as_cell();
    if (in_[0].is_string() && !is_store) return observe_character(in_[0], in_[1], NativeId::None);
    if (note_shape() == nullptr || !in_[1].is_number()) return;
    uint32_t index = index_of(in_[1]);
    const Object& object = *in_[0].as_object();
    if (object.is<TypedArray>()) {
      site_.flags |= Site::kTyped;
      if (index >= static_cast<const TypedArray&>(object).length) note_out_of_bounds(in_[1]);
    } else if (is_store ? index >= object.dense_length() : object.dense_element(index).is_empty()) {
      site_.flags |= Site::kAbsent;
      require(is_store ? can_extend_elements(object, index) : index != UINT32_MAX);
    }
  }

  void note_out_of_bounds(Value position) {
    site_.flags |= Site::kAbsent;
    require(position.is_int32());
  }

  // With no method, it is `string[position]`, which beyond the end would ask the prototype.
  void observe_character(Value string, Value position, NativeId method) {
    if (!string.is_string()) return require(false);
    uint32_t index = index_of(position);
    if (index >= string.as_string()->length())
      return method != NativeId::None ? note_out_of_bounds(position) : require(false);
    if (method == NativeId::StringCharCodeAt) return;
    char16_t unit = string.as_string()->view(vm_)[index];
    require(method == NativeId::StringCodePointAt ? !is_lead_surrogate(unit) : unit <= UINT8_MAX);
  }

  void observe_iterator_step() {
    const auto* iterator = in_[0].as_if<ArrayIterator>();
    auto* array = iterator != nullptr ? iterator->target->as_if<Array>() : nullptr;
    if (array == nullptr || !in_[1].is_object()) return require(false);
    uint32_t index = index_of(iterator->index);
    require(iterator->iteration == Value::int32(static_cast<int32_t>(IterationKind::Values)) &&
            (index >= array->length() ? !array->shape(vm_)->is_sparse() : !array->dense_element(index).is_empty()));
    key_ = in_[1].as_cell();
  }

  NativeId native_id(Value callee) const {
    bool is_of_this_realm =
        callee.is_kind(CellKind::NativeFunction) && callee.as<NativeFunction>()->realm == code_.realm;
    return is_of_this_realm ? callee.as<NativeFunction>()->id : NativeId::None;
  }

  void note_callee(Value callee) {
    Value target = callee;
    while (target.is<BoundFunction>()) target = target.as<BoundFunction>()->target;
    callee_ = target.as_if<Closure>();
    if (callee_ == nullptr && native_id(callee) == NativeId::None) return require(false);
    has_cell_ |= site_.callees.add(callee.is<Closure>() ? callee_->code : callee.as_cell());
  }

  void observe_call(std::span<const Value> slots) {
    auto slot = [&](size_t index) { return index < slots.size() ? slots[index] : Value::undefined(); };
    NativeId id = native_id(slots[Call::kCalleeSlot]);
    if (id == NativeId::FunctionCall || id == NativeId::FunctionApply || id == NativeId::ReflectApply)
      key_ = slots[Call::kCalleeSlot].as_cell();
    if (id == NativeId::FunctionApply) return note_callee(slot(Call::kThisSlot));
    if (id == NativeId::ReflectApply) return note_callee(slot(Call::kFirstArgument));
    if (id == NativeId::FunctionCall) {
      slots = slots.subspan(1);
      id = native_id(slots[Call::kCalleeSlot]);
    }
    note_callee(slots[Call::kCalleeSlot]);
    if (id == NativeId::None) return;
    for (size_t index = 0; index < in_.size(); ++index) note_operand(index, slot(Call::kThisSlot + index));
    if (id >= NativeId::StringCharAt && id <= NativeId::StringCodePointAt) observe_character(in_[0], in_[1], id);
    if (id == NativeId::ArrayIsArray) require(!in_[1].is_kind(CellKind::Proxy));
    if (id == NativeId::StringFromCharCode) require(index_of(in_[1]) <= UINT8_MAX);
    if (id == NativeId::ArrayPush || id == NativeId::ArrayPop) note_shape();
    if (id == NativeId::ArrayPop)
      require(is_object(in_[0]) &&
              !in_[0].as_object()->dense_element(in_[0].as_object()->dense_length() - 1).is_empty());
  }

  void observe_construct(Value callee, Value new_target) {
    if (!callee.is<Closure>() || !is_constructor(callee) || !new_target.is<Closure>()) return require(false);
    callee_ = callee.as<Closure>();
    has_cell_ |= site_.callees.add(callee_);
    if (new_target != callee) key_ = new_target.as_cell();
  }

  Vm& vm_;
  Code& code_;
  const bytecode::Instruction& instruction_;
  const Value* registers_;
  Site& site_;
  std::array<Value, 3> in_;
  Cell* key_ = nullptr;
  bool has_cell_ = false;  // A new one.
  Closure* callee_ = nullptr;
};

}  // namespace

Closure* observe(Vm& vm, Frame& frame, Site& site) { return Observer(vm, frame, site).run(); }

void observe_outcome(Frame& frame, Site& site) {
  const bytecode::Instruction& instruction = *frame.code->body->at(site.offset);
  if (instruction.opcode >= Opcode::JumpIfTruthy && instruction.opcode <= Opcode::JumpIfGreaterEqual) {
    site.flags |= frame.pc == instruction.next() ? Site::kFellThrough : Site::kJumped;
  } else if (std::optional<Register> result = result_of(instruction)) {
    site.result |= type_of_value(frame.registers()[*result]);
  }
}

}  // namespace retrace::jit
