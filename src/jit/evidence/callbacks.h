// Finds a function's callbacks: the parameters and captured variables that it calls, directly or through `call`,
// `apply` or Reflect.apply.
//
// The calls whose callee has one reaching definition are a group. A call that another in its group dominates needs no
// point of its own, since the first will have seen the same callee. A loop's header counts as a way in.
#pragma once

#include <vector>

#include "jit/link/function_facts.h"

namespace retrace::jit {

// A register, or a slot of a scope that is some way out from the one in a register.
struct Variable {
  bool operator==(const Variable&) const = default;
  // The closure that it holds, or null, given the register's value.
  Closure* closure_in(Value in_register) const;
  Scope& scope_from(Value in_register) const;

  Register reg = 0;
  uint16_t depth = 0;
  uint32_t slot = kInRegister;

  static constexpr uint32_t kInRegister = UINT32_MAX;
};

struct CallbackGroup {
  struct Use {
    uint32_t offset;
    Register callee;  // Where the call has it: with `call` and the like, that is not its first slot.
    bool is_dominated;
  };
  struct Home {
    Variable variable;
    uint32_t from;  // An offset.
  };

  const Use* use_at(uint32_t offset) const;
  // Where an invariant callback is to be found at that offset.
  std::vector<Variable> homes_at(FunctionFacts& facts, uint32_t offset) const;

  Variable variable;        // As the function starts.
  uint32_t definition = 0;  // Zero if that is its value all through a call: then one test does for every use.
  std::vector<Use> uses{};
  std::vector<Home> homes{};

  bool is_invariant() const { return definition == 0; }
  bool is_captured_constant() const { return is_invariant() && variable.reg == bytecode::kScopeRegister; }
};

std::vector<CallbackGroup> find_callbacks(const Code& code);
// Of those that are captured constants. The further out one is, the less likely it is to differ between closures.
std::optional<Variable> nearest_captured_callback(const Code& code);
// Whether `owner` can have code of its own for that callback, which may be null.
bool can_specialize_on(const Closure* callback, const Code& owner);

}  // namespace retrace::jit
