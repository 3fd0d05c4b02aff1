// Variables in scopes and in the global object.
#include "jit/lowering/lowering.h"
#include "runtime/scope_watch.h"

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
      return lower_get_variable(scope_of_access(get.depth), get.slot);
    }
    case Opcode::GetScopedConstant:
      return lower_get_constant(instruction_->as<op::GetScopedConstant>());
    case Opcode::SetScoped:
      return lower_set_variable(instruction_->as<op::SetScoped>());
    case Opcode::GetImport:
      return cell_of(in_[0].node) != nullptr &&
             lower_get_variable(ask(QueryKind::ImportedScope, in_[0].node),
                                static_cast<uint32_t>(ask(QueryKind::ImportedSlot, in_[0].node)->int32()));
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
  Node* scope = allocate(ir_.constant(Rep::Word, std::bit_cast<uint64_t>(Cell{.kind = CellKind::Scope})), ir_.int32(0),
                         static_cast<size_t>(slot_offset(size)), types::kInternal);
  initialize_fixed(scope, offsetof(Scope, parent), parent);
  return scope;
}

// A scope that is made once is taken to be that one, so that what it holds can be constant.
Node* Lowering::scope_of_access(uint32_t depth) {
  if (site_->sole_key() == nullptr) return scope_at(in_[0].node, depth);
  Node* scope = scope_at(in_[0].node, site_->detail);
  if (cell_of(scope) == nullptr && scope->origin()->op != Op::Allocate) scope = guard_identity(scope, site_->key);
  return scope_at(scope, depth - site_->detail);
}

bool Lowering::lower_get_variable(Node* scope, uint32_t slot) {
  auto* known = cell_of<Scope>(scope);
  if (known != nullptr && !site_->is_generic() && site_->result == types::kObject && is_steady(known->slot(slot)) &&
      watch_variable(vm_, *known, slot) != nullptr) {
    Node* demanded = demand(scope, slot);
    demanded->is_often_premature = true;
    return give(try_ask(QueryKind::ScopeVariable, scope, demanded, slot).value().value);
  }
  return give(ir_.emit(Op::LoadScoped, {scope}, slot_offset(slot)));
}

bool Lowering::lower_get_constant(const op::GetScopedConstant& instruction) {
  Node* scope = scope_of_access(instruction.depth);
  uint32_t slot = instruction.slot;
  Value seen = cell_of(scope) != nullptr ? cell_of<Scope>(scope)->slot(slot).get() : Value::empty();
  if (site_->is_generic() || (site_->result & types::kEmpty) != 0)
    return give(ir_.emit(Op::LoadScoped, {scope}, slot_offset(slot)));
  if (seen.is_empty() || (!is_worth_folding(seen) && instruction_->next()->opcode != Opcode::GetImport))
    return give(load_constant(scope, slot));
  // A function that is declared is there as soon as its scope is. Anything else may come after this code first runs.
  const auto* function = seen.as_if<Closure>();
  Node* demanded = nullptr;
  if (!input_.trusts_constants || function == nullptr || function->code->info->kind != bytecode::FunctionKind::Normal) {
    demanded = demand(scope, slot);
    demanded->is_often_premature = true;
  }
  return give(try_ask(QueryKind::ScopeConstant, scope, demanded, slot).value().value);
}

// No call can change it once it is initialized, so it is loaded once however many there are.
Node* Lowering::load_constant(Node* scope, uint32_t slot) {
  Node* stored = ir_.known(Op::LoadScoped, {scope}, slot_offset(slot));
  Node* value = stored != nullptr ? stored : ir_.emit_as(Op::LoadFixed, Rep::Tagged, {scope}, slot_offset(slot));
  return ir_.guard_type(value, types::kValue);
}

bool Lowering::lower_set_variable(const op::SetScoped& instruction) {
  Node* scope = scope_of_access(instruction.depth);
  if (scope->origin()->op != Op::Allocate) {
    emit_exiting(Op::GuardUnwatched, {scope, address_in(QueryKind::Feedback, position_.offset / 2)},
                 {.kind = ExitKind::Transient, .resume = position_});
  }
  Node* value = ir_.box(in_[1].node);
  ir_.emit(Op::StoreScoped, {scope, value}, slot_offset(instruction.slot));
  write_barrier(scope, value);
  return proceed();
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
  Value value = seen->value;
  if (((seen->flags & kWritable) == 0 || is_steady(value)) && is_worth_folding(value))
    return give(ask(QueryKind::GlobalValue, global_cell(index, GlobalState::Constant)));
  return give(ir_.guard_type(load(GlobalState::Unwatched), types::kValue));
}

}  // namespace retrace::jit
