#include "jit/evidence/callbacks.h"

#include <algorithm>

namespace retrace::jit {

namespace {

namespace op = bytecode::op;

// One walk in the order of the code, which for temporaries is the order of their definitions and uses.
class CallbackFinder {
 public:
  explicit CallbackFinder(const Code& code) : code_(code), body_(*code.body), registers_(body_.register_count) {}

  std::vector<CallbackGroup> run() {
    for_each_instruction([&](const bytecode::Instruction& instruction) {
      if (std::optional<Register> result = result_of(instruction)) ++registers_[*result].writes;
    });
    if (registers_[bytecode::kScopeRegister].writes == 0) registers_[bytecode::kScopeRegister].scope_depth = 0;
    for (const bytecode::Handler& handler : body_.handlers) jumps_.emplace_back(handler.start, handler.target);
    for_each_instruction([&](const bytecode::Instruction& instruction) { visit(instruction); });
    std::erase_if(groups_, [](const CallbackGroup& group) { return group.uses.empty(); });
    return std::move(groups_);
  }

 private:
  struct Contents {
    uint32_t writes = 0, last_write = 0;
    std::optional<size_t> group{};
    std::optional<uint16_t> scope_depth{};  // It always holds a scope this far inside the one that was closed over.
    bool is_forwarder = false;
  };

  void for_each_instruction(auto visit) {
    for (offset_ = 0; offset_ < body_.code.size(); offset_ += body_.at(offset_)->info().size) visit(*body_.at(offset_));
  }

  size_t group_for(Variable variable, uint32_t definition) {
    auto known = std::ranges::find_if(groups_, [&](const CallbackGroup& group) {
      return group.variable == variable && group.definition == definition;
    });
    if (known != groups_.end()) return static_cast<size_t>(known - groups_.begin());
    groups_.push_back({.variable = variable, .definition = definition, .homes = {{variable, 0}}});
    return groups_.size() - 1;
  }

  std::optional<size_t> group_in(Register reg) {
    bool is_parameter = reg >= bytecode::kFirstParameter && reg < bytecode::kFirstParameter + body_.parameter_count;
    if (!is_parameter) return registers_[reg].group;
    return group_for({reg}, registers_[reg].writes == 0 ? 0 : registers_[reg].last_write + 1);
  }

  template <typename Get>
  std::optional<size_t> group_read_by(const Get& get, bool is_constant) {
    std::optional<uint16_t> own = registers_[get.scope].scope_depth;
    if (!own || groups_.size() > kMaxGroups) return std::nullopt;
    CallbackGroup::Home home{{get.scope, get.depth, get.slot}, 0};
    Variable variable{bytecode::kScopeRegister, static_cast<uint16_t>(get.depth - *own), get.slot};
    if (get.depth < *own) {
      auto stored =
          std::ranges::find(stored_parameters_, home.variable, [](const auto& entry) { return entry.first.variable; });
      if (stored == stored_parameters_.end()) return std::nullopt;
      home = stored->first;
      variable = {stored->second};
    }
    size_t group = group_for(variable, is_constant ? 0 : UINT32_MAX);
    std::vector<CallbackGroup::Home>& homes = groups_[group].homes;
    if (std::ranges::count(homes, home.variable, &CallbackGroup::Home::variable) == 0) homes.push_back(home);
    return group;
  }

  void visit(const bytecode::Instruction& instruction) {
    for (bytecode::OperandInfo operand : instruction.info().operands()) {
      if (operand.kind == bytecode::OperandKind::Jump)
        jumps_.emplace_back(offset_, offset_ + instruction.read<int32_t>(operand));
    }
    Contents made;
    switch (instruction.opcode) {
      case Opcode::Switch:
        for (uint32_t target : body_.switch_tables[instruction.as<op::Switch>().table].targets)
          jumps_.emplace_back(offset_, target);
        break;
      case Opcode::LoopHeader:
        jumps_.emplace_back(0, offset_);
        break;
      case Opcode::Move:
        made.group = group_in(instruction.as<op::Move>().source);
        break;
      case Opcode::GetScoped:
        made.group = group_read_by(instruction.as<op::GetScoped>(), false);
        break;
      case Opcode::GetScopedConstant:
        made.group = group_read_by(instruction.as<op::GetScopedConstant>(), true);
        break;
      case Opcode::NewScope:
        if (std::optional<uint16_t> outer = registers_[instruction.as<op::NewScope>().parent].scope_depth)
          made.scope_depth = *outer + 1;
        break;
      case Opcode::SetScoped: {
        const auto& set = instruction.as<op::SetScoped>();
        std::optional<size_t> group = registers_[set.value].writes == 0 ? group_in(set.value) : std::nullopt;
        if (group && jumps_.size() == body_.handlers.size())
          stored_parameters_.push_back({{{set.scope, set.depth, set.slot}, offset_ + 1}, set.value});
        break;
      }
      case Opcode::GetNamed: {
        StringView name = code_.strings[instruction.as<op::GetNamed>().name]->flat_view();
        made.is_forwarder = name == "call" || name == "apply";
        break;
      }
      case Opcode::Call:
        visit_call(instruction.as<op::Call>().slots);
        break;
      default:
        break;
    }
    if (std::optional<Register> result = result_of(instruction)) {
      made.writes = registers_[*result].writes;
      made.last_write = offset_;
      if (made.writes != 1) made.scope_depth.reset();
      registers_[*result] = made;
    }
  }

  void visit_call(bytecode::operand::Range slots) {
    Register callee = slots.first;
    if (registers_[callee].is_forwarder) ++callee;
    if (callee != slots.first && !group_in(callee) && slots.count > Call::kFirstArgument) ++callee;  // Reflect.apply.
    std::optional<size_t> group = group_in(callee);
    if (!group) return;
    std::vector<CallbackGroup::Use>& uses = groups_[*group].uses;
    bool is_dominated = std::ranges::any_of(uses, [&](const CallbackGroup::Use& earlier) {
      return std::ranges::none_of(jumps_, [&](auto jump) {
        return jump.first <= earlier.offset && jump.second > earlier.offset && jump.second <= offset_;
      });
    });
    uses.push_back({offset_, callee, is_dominated});
  }

  static constexpr size_t kMaxGroups = 200;

  const Code& code_;
  const bytecode::FunctionBody& body_;
  uint32_t offset_ = 0;
  std::vector<Contents> registers_;
  std::vector<std::pair<uint32_t, uint32_t>> jumps_;
  std::vector<std::pair<CallbackGroup::Home, Register>> stored_parameters_;
  std::vector<CallbackGroup> groups_;
};

}  // namespace

Scope& Variable::scope_from(Value in_register) const {
  for (uint16_t hops = 0; hops < depth; ++hops) in_register = in_register.as<Scope>()->parent;
  return *in_register.as<Scope>();
}

Closure* Variable::closure_in(Value in_register) const {
  Value value = slot == kInRegister ? in_register : scope_from(in_register).slot(slot).get();
  return value.is_empty() ? nullptr : value.as_if<Closure>();
}

const CallbackGroup::Use* CallbackGroup::use_at(uint32_t offset) const {
  auto use = std::ranges::find(uses, offset, &Use::offset);
  return use != uses.end() ? &*use : nullptr;
}

std::vector<Variable> CallbackGroup::homes_at(FunctionFacts& facts, uint32_t offset) const {
  std::vector<Variable> found;
  if (!is_invariant()) return found;
  if (offset == 0) return {variable};
  bytecode::RegisterSet live = facts.live_in(offset);
  for (const Home& home : homes) {
    if (offset >= home.from && live.contains(home.variable.reg)) found.push_back(home.variable);
  }
  return found;
}

std::vector<CallbackGroup> find_callbacks(const Code& code) {
  constexpr size_t kLargestExamined = 20'000;
  return code.body->code.size() <= kLargestExamined ? CallbackFinder(code).run() : std::vector<CallbackGroup>();
}

std::optional<Variable> nearest_captured_callback(const Code& code) {
  std::optional<Variable> nearest;
  for (const CallbackGroup& group : find_callbacks(code)) {
    if (group.is_captured_constant() && (!nearest || group.variable.depth < nearest->depth)) nearest = group.variable;
  }
  return nearest;
}

bool can_specialize_on(const Closure* callback, const Code& owner) {
  return callback != nullptr && callback->code->is_prepared() && callback->code->realm == owner.realm;
}

}  // namespace retrace::jit
