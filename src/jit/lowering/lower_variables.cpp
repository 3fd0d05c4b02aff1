// Variables in scopes and in the global object.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

namespace {

constexpr uint32_t kMaxInlineScopeSize = 30;

int64_t slot_offset(uint32_t slot) { return static_cast<int64_t>(sizeof(Scope) + slot * sizeof(Value)); }

}  // namespace

bool Lowering::lower_variable() {
  switch (instruction_->opcode) {
    case Opcode::NewScope: {
      uint32_t size = instruction_->as<op::NewScope>().size;
      return size <= kMaxInlineScopeSize && give(new_scope(in_[0].node, size));
    }
    case Opcode::CopyScope: {
      uint32_t size = instruction_->as<op::CopyScope>().size;
      if (size > kMaxInlineScopeSize) return false;
      Node* copy = new_scope(scope_at(in_[0].node, 1), size);
      for (uint32_t slot = 0; slot < size; ++slot) {
        ir_.emit(Op::StoreScoped, {copy, ir_.emit(Op::LoadScoped, {in_[0].node}, slot_offset(slot))},
                 slot_offset(slot));
      }
      return give(copy);
    }
    case Opcode::GetScoped: {
      const auto& get = instruction_->as<op::GetScoped>();
      return give(ir_.emit(Op::LoadScoped, {scope_at(in_[0].node, get.depth)}, slot_offset(get.slot)));
    }
    case Opcode::GetScopedConstant:
      return lower_get_constant(instruction_->as<op::GetScopedConstant>());
    case Opcode::SetScoped: {
      const auto& set = instruction_->as<op::SetScoped>();
      Node* scope = scope_at(in_[0].node, set.depth);
      Node* value = ir_.box(in_[1].node);
      ir_.emit(Op::StoreScoped, {scope, value}, slot_offset(set.slot));
      write_barrier(scope, value);
      return proceed();
    }
    case Opcode::GetGlobal:
      return lower_get_global(instruction_->as<op::GetGlobal>().name);
    case Opcode::GetGlobalOrUndefined:
      return lower_get_global(instruction_->as<op::GetGlobalOrUndefined>().name);
    case Opcode::SetGlobal: {
      bytecode::operand::Name index = instruction_->as<op::SetGlobal>().name;
      const GlobalCell* seen = vm_.realm->global->find_binding(vm_, code().key(index));
      if (site_->is_generic() || seen == nullptr || !seen->is_mutated()) return false;
      Node* cell = global_cell(index, GlobalState::Mutated);
      Node* value = ir_.box(in_[0].node);
      ir_.emit(Op::StoreGlobal, {cell, value}, offsetof(GlobalCell, value));
      write_barrier(cell, value);
      return proceed();
    }
    default:
      return false;
  }
}

Node* Lowering::scope_at(Node* scope, uint32_t depth) {
  for (; depth > 0; --depth) {
    scope = cell_of(scope) != nullptr ? ask(QueryKind::ParentScope, scope)
                                      : ir_.emit_as(Op::LoadFixed, Rep::Tagged, {scope}, offsetof(Scope, parent));
  }
  return scope;
}

Node* Lowering::new_scope(Node* parent, uint32_t size) {
  Node* scope = allocate(ir_.constant(Rep::Word, std::bit_cast<uint64_t>(Cell{.kind = CellKind::Scope})),
                         static_cast<size_t>(slot_offset(size)), types::kInternal);
  initialize_fixed(scope, offsetof(Scope, parent), parent);
  return scope;
}

bool Lowering::lower_get_constant(const op::GetScopedConstant& instruction) {
  Node* scope = scope_at(in_[0].node, instruction.depth);
  int64_t offset = slot_offset(instruction.slot);
  Value seen = cell_of(scope) != nullptr ? cell_of<Scope>(scope)->slot(instruction.slot).get() : Value::empty();
  if (!seen.is_empty() && is_worth_folding(seen)) return give(ask(QueryKind::ScopeConstant, scope, instruction.slot));
  if (site_->is_generic() || (site_->result & types::kEmpty) != 0 ||
      ir_.known(Op::LoadScoped, {scope}, offset) != nullptr) {
    return give(ir_.emit(Op::LoadScoped, {scope}, offset));
  }
  // No call can change it once it is initialized, so it is loaded once however many there are.
  return give(ir_.guard_type(ir_.emit_as(Op::LoadFixed, Rep::Tagged, {scope}, offset), types::kValue));
}

Node* Lowering::global_cell(bytecode::operand::Name index, GlobalState state) {
  Node* key = name(index);
  // A `var`, a function and a built-in are there from the start of a script. Any other global may come late.
  uint16_t flags = vm_.realm->global->find_binding(vm_, code().key(index))->flags;
  Node* demanded = demand(key);
  demanded->is_often_premature =
      (flags & GlobalCell::kLexical) != 0 || (flags & kDefaultAttributes) == kDefaultAttributes;
  return try_ask(QueryKind::GlobalCell, key, demanded, static_cast<uint32_t>(state)).value().value;
}

bool Lowering::lower_get_global(bytecode::operand::Name index) {
  const GlobalCell* seen = vm_.realm->global->find_binding(vm_, code().key(index));
  if (site_->is_generic() || seen == nullptr || seen->value->is_empty()) return false;
  auto load = [&](GlobalState state) {
    return ir_.emit(Op::LoadGlobal, {global_cell(index, state)}, offsetof(GlobalCell, value));
  };
  if (seen->is_mutated()) return give(Builder::typed(load(GlobalState::Mutated), types::kValue));
  // A variable that has not changed so far may well do so. Code is staked only on the kinds that seldom do.
  Value value = seen->value;
  bool is_steady = (seen->flags & kWritable) == 0 || (value.is_object() && !value.is<Array>());
  if (is_steady && is_worth_folding(value))
    return give(ask(QueryKind::GlobalValue, global_cell(index, GlobalState::Constant)));
  return give(ir_.guard_type(load(GlobalState::Unwatched), types::kValue));
}

}  // namespace retrace::jit
