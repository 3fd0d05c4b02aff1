// Variables in scopes and in the global object.
#include "jit/lowering/lowering.h"

namespace retrace::jit {

namespace {

constexpr uint32_t kMaxInlineScopeSize = 30;

int64_t slot_offset(uint32_t slot) { return static_cast<int64_t>(sizeof(Scope) + slot * sizeof(Value)); }

// A global that has not changed so far may well do so. Code is staked only on the kinds that seldom do.
bool is_worth_folding(const GlobalCell& cell) {
  Value value = cell.value;
  return (cell.flags & kWritable) == 0 || (value.is_object() && !value.is<Array>());
}

}  // namespace

bool Lowering::lower_variable() {
  auto cached_cell = [&](uint32_t cache) {
    return static_cast<GlobalCell*>(code().caches[cache].access.value.as_cell());
  };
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
      return lower_get_global(cached_cell(instruction_->as<op::GetGlobal>().cache));
    case Opcode::GetGlobalOrUndefined:
      return lower_get_global(cached_cell(instruction_->as<op::GetGlobalOrUndefined>().cache));
    case Opcode::SetGlobal: {
      GlobalCell* cell = cached_cell(instruction_->as<op::SetGlobal>().cache);
      if (cell == nullptr || !cell->is_mutated()) return false;
      assume(cell->watch(vm_));
      Node* value = ir_.box(in_[0].node);
      ir_.emit(Op::StoreGlobal, {global_cell(cell), value}, offsetof(GlobalCell, value));
      write_barrier(global_cell(cell), value);
      return proceed();
    }
    default:
      return false;
  }
}

Node* Lowering::scope_at(Node* scope, uint32_t depth) {
  for (; depth > 0; --depth) {
    Value known = constant_of(scope);
    scope = !known.is_empty() ? constant(known.as<Scope>()->parent)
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
  if (Value known = constant_of(scope); !known.is_empty() && !known.as<Scope>()->slot(instruction.slot)->is_empty()) {
    return give(constant(known.as<Scope>()->slot(instruction.slot)));
  }
  if (site_->is_generic() || (site_->result & types::kEmpty) != 0 ||
      ir_.known(Op::LoadScoped, {scope}, offset) != nullptr) {
    return give(ir_.emit(Op::LoadScoped, {scope}, offset));
  }
  // No call can change it once it is initialized, so it is loaded once however many there are.
  return give(ir_.guard_type(ir_.emit_as(Op::LoadFixed, Rep::Tagged, {scope}, offset), types::kValue));
}

bool Lowering::lower_get_global(GlobalCell* cell) {
  if (site_->is_generic() || cell == nullptr || cell->value->is_empty()) return false;
  bool is_watched = cell->is_mutated() || is_worth_folding(*cell);
  if (is_watched) assume(cell->watch(vm_));
  if (is_watched && !cell->is_mutated()) return give(constant(cell->value));
  Node* value = ir_.emit(Op::LoadGlobal, {global_cell(cell)}, offsetof(GlobalCell, value));
  return give(is_watched ? Builder::typed(value, types::kValue) : ir_.guard_type(value, types::kValue));
}

}  // namespace retrace::jit
