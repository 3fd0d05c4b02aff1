// Which callback a function is specialized on, and which of its variants serves a call.
#include "interpreter/interpreter.h"
#include "jit/function/function.h"

namespace retrace::jit {

bool CalleeName::matches(Vm& vm, const Closure* closure, const Code& owner) {
  if (closure == nullptr || code != nullptr) return closure != nullptr && closure->code == code;
  if (!id || closure->code->info->id != id->function || closure->code->realm != owner.realm ||
      vm.cache->identify(*closure->code) != id)
    return false;
  code = closure->code;
  vm.write_barrier(&owner);
  return true;
}

const CallbackGroup* Function::find_open_group(bool (*is_open)(const Site&)) {
  if (!open_group_ && driver.vm.options.specializes && generic().profile().any_site(is_open)) {
    if (!groups_) groups_ = find_callbacks(code);
    uint32_t most_visits = 0;
    for (uint32_t index = 0; index < groups_->size(); ++index) {
      for (const CallbackGroup::Use& use : (*groups_)[index].uses) {
        const Profile::CountedSite* site = generic().profile().find(use.offset);
        if (site != nullptr && site->visits > most_visits && is_open(*site))
          most_visits = site->visits, open_group_ = index;
      }
    }
  }
  return open_group_ ? &(*groups_)[*open_group_] : nullptr;
}

const CallbackGroup* Function::open_group() {
  return find_open_group([](const Site& site) {
    if (site.callees.count() != 1) return site.callees.count() > 1;
    if (site.callees.all().empty() || site.callees.all()[0]->is<Object>()) return false;
    return open_captures(*static_cast<Code*>(site.callees.all()[0])) != nullptr;
  });
}

const CallbackGroup* Function::open_captures(Code& code) {
  Function* function = existing(code);
  if (function == nullptr) return nullptr;
  const CallbackGroup* group = function->find_open_group([](const Site& site) { return site.callees.count() > 1; });
  return group != nullptr && group->is_captured_constant() ? group : nullptr;
}

Variant& Function::variant_for(const Closure* callback) {
  for (const auto& variant : std::span(variants_).subspan(1)) {
    if (variant->callee.matches(driver.vm, callback, code) &&
        (!variant->captured_callee.is_named() ||
         variant->captured_callee.matches(driver.vm, variant->captured.closure_in(callback->scope), code)))
      return *variant;
  }
  return generic();
}

Variant& Function::variant_for(const Call& call) {
  if (!has_variants() || !(*groups_)[*open_group_].is_invariant()) return generic();
  Variable variable = (*groups_)[*open_group_].variable;
  bool is_captured = variable.reg == bytecode::kScopeRegister;
  return variant_for(variable.closure_in(is_captured ? static_cast<Closure*>(call.callee())->scope
                                                     : call[variable.reg - bytecode::kFirstParameter]));
}

Variant& Function::variant_for(Frame& frame) {
  if (!has_variants()) return generic();
  const CallbackGroup& group = (*groups_)[*open_group_];
  uint32_t offset = code.body->offset_of(frame.pc);
  if (const CallbackGroup::Use* use = group.use_at(offset))
    return variant_for(Variable{}.closure_in(frame.registers()[use->callee]));
  std::vector<Variable> homes = group.homes_at(FunctionFacts::of(code), offset);
  return homes.empty() ? generic() : variant_for(homes[0].closure_in(frame.registers()[homes[0].reg]));
}

Variant* Function::variant_for_code(const Code& callback) {
  auto variant = std::ranges::find(variants_, &callback, [](const auto& each) { return each->callee.code; });
  return variant != variants_.end() ? variant->get() : nullptr;
}

Variant* Function::add_variant(const Closure& callback) {
  // Those that were withdrawn count too, but are not saved.
  auto is_named = [](const auto& variant) { return variant->callee.is_named(); };
  if (static_cast<size_t>(std::ranges::count_if(variants_, is_named)) == FunctionPolicy::kMaxVariants ||
      variants_.size() > 2 * FunctionPolicy::kMaxVariants || !can_specialize_on(&callback, code))
    return nullptr;
  auto variant = std::make_unique<Variant>(*code.body);
  variant->callee.code = callback.code;
  const CallbackGroup* group = open_captures(*callback.code);
  const Closure* captured = group != nullptr ? group->variable.closure_in(callback.scope) : nullptr;
  if (can_specialize_on(captured, code)) {
    variant->captured = group->variable;
    variant->captured_callee.code = captured->code;
  }
  variants_.push_back(std::move(variant));
  has_news = true;
  driver.vm.stats.count("variants");
  driver.vm.write_barrier(&code);
  route_calls();
  return variants_.back().get();
}

// Its callee has turned out to have callbacks of its own, so it would stand in the way of a variant for each.
bool Function::withdraw_if_too_coarse(Variant& variant) {
  Code* callee = variant.callee.code;
  if (callee == nullptr || variant.captured_callee.is_named() || open_captures(*callee) == nullptr) return false;
  variant.callee = {};
  return true;
}

extern "C" const void* retrace_entry_of_variant(Vm&, const Call& call) {
  Code& code = *static_cast<Closure*>(call.callee())->code;
  const uint8_t* entry = Function::existing(code)->variant_for(call).call_entry;
  return entry != nullptr ? entry : reinterpret_cast<const void*>(interpret);
}

}  // namespace retrace::jit
