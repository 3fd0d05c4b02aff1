// What a function knows about the code around it, long after that code's tree is gone. There is one OuterScope for each
// scope that exists at run time, so counting links in this chain gives the depth of a variable.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "syntax/names.h"
#include "syntax/scope.h"
#include "syntax/summary.h"

namespace retrace::bytecode {

struct OuterVariable {
  const syntax::Name* name = nullptr;
  uint32_t slot = 0;
  uint32_t initialized_at = 0, initialized_until = syntax::kNoPosition;
  syntax::VariableKind kind = syntax::VariableKind::Hidden;
  bool is_constant = true;

  static OuterVariable describe(const syntax::Variable& variable);
  bool may_be_empty(uint32_t position) const {
    return !syntax::is_var(kind) && (position < initialized_at || position >= initialized_until);
  }
};

struct OuterScope;

struct ScopeLink {
  std::shared_ptr<const OuterScope> scope;
  // Where, in the function that owns the scope, the code inside comes into being. It decides which variables that code
  // may find uninitialized. A link between two scopes of one function has none.
  uint32_t created_at = syntax::kNoPosition;
};

struct OuterScope {
  // A scope may have an object, in this slot, whose properties are variables too.
  static constexpr uint32_t kObjectSlot = 0;
  enum class Object : uint8_t { None, With, Variables };

  OuterScope(ScopeLink parent, std::shared_ptr<const syntax::SourceSummary> source, Object object, size_t size);

  void add(const OuterVariable& variable);
  // The name may be from another source, as an eval's are.
  const OuterVariable* find(const syntax::Name* name) const;

  ScopeLink parent;
  std::shared_ptr<const syntax::SourceSummary> source;  // Owns the names.
  Object object;
  bool is_dynamic;                     // It or a scope around it has an object.
  bool holds_only_parameters = false;  // Then no eval in them may declare a `var` of the same name.
  std::vector<OuterVariable> table;    // Open addressing.
};

struct Surroundings {
  ScopeLink link;
  uint32_t field_count = 0;  // What a constructor, or a `super()` inside it, adds to an instance.
};

struct LazyState {
  static constexpr uint32_t kCompiledAtOnce = UINT32_MAX;  // As the summary of a function that has none.

  std::shared_ptr<syntax::SourceSummary> source;
  uint32_t summary;
  Surroundings surroundings;
};

struct EvalSite {
  Surroundings surroundings;
  syntax::Permissions permissions;
  bool is_strict;
};

}  // namespace retrace::bytecode
