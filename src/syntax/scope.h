// Scope analysis, done while parsing. Declarations are pushed on their names, and uses wait on a stack; closing a
// scope binds the uses that it declares and leaves the rest to its parent. When a function closes, what is left is its
// free names, and the scopes around it see only those.
//
// Whether a use can find a variable uninitialized is decided by position: the declaration has certainly run for the
// code in [initialized_at, initialized_until).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/arena.h"
#include "syntax/ast.h"
#include "syntax/names.h"
#include "syntax/summary.h"

namespace retrace::syntax {

inline constexpr uint32_t kNoPosition = UINT32_MAX;

enum class VariableKind : uint8_t {
  Var,
  HoistedVar,  // Declared only by a function in a block (Annex B.3.3).
  Function,    // At the top of a function or script.
  Parameter,
  Arguments,
  Implicit,      // `this`, `new.target`, the callee.
  FunctionName,  // Of a function expression, seen from inside.
  Hidden,        // Made up by the compiler, and set once before any use.
  SimpleCatch,   // `catch (e)`, which a `var e` may repeat.
  // The lexical kinds, which no other declaration may repeat.
  SloppyFunction,  // A plain function in a block of sloppy code; another one may repeat it.
  LexicalFunction,
  Let,
  Const,
  Using,
  AwaitUsing,
  Import,
};

constexpr bool is_var(VariableKind kind) { return kind <= VariableKind::HoistedVar; }
constexpr bool is_lexical(VariableKind kind) { return kind >= VariableKind::SloppyFunction; }
constexpr bool is_immutable(VariableKind kind) { return kind >= VariableKind::Const; }
constexpr bool is_disposable(VariableKind kind) {
  return kind == VariableKind::Using || kind == VariableKind::AwaitUsing;
}

struct Variable {
  Name* name;
  Scope* scope;
  VariableKind kind;
  bool is_captured = false;    // By an inner function, an eval, a mapped `arguments` or an export.
  bool is_assigned = false;    // Other than by its declaration; for a `var`, by that too.
  bool is_used_early = false;  // Where it may not have been initialized.
  bool is_used = false;
  uint32_t declared_at = 0;
  uint32_t last_declared_at = 0;
  uint32_t initialized_at = 0, initialized_until = kNoPosition;
  uint32_t assignment_count = 0;
  uint32_t* assignments = nullptr;    // Their positions, in order.
  ast::Identifier* copies = nullptr;  // For a `var` that starts with the value of the parameter of its name.
  Variable* next = nullptr;           // In its scope.
  Variable* shadowed = nullptr;

  // Set by the bytecode generator.
  uint32_t location = 0;  // A slot if it is captured, else a register.
  uint16_t disposal = 0;  // For `using`: two registers, the resource and its method.

  bool is_initialized(uint32_t position) const { return position >= initialized_at && position < initialized_until; }
  bool is_assigned_in(uint32_t start, uint32_t end) const;
};

enum class ScopeKind : uint8_t {
  Function,  // Also the top level.
  Body,      // Of a function whose parameters hold expressions.
  Block,
  Switch,
  Catch,
  CatchBody,
  With,
};

struct Scope {
  ScopeKind kind;
  bool has_eval = false;             // In it, at any depth.
  bool has_variable_object = false;  // A sloppy eval can add variables to it.
  bool has_disposables = false;
  uint32_t depth = 0;
  uint32_t start = 0;
  uint32_t first_use = 0, first_block_function = 0;  // On the analyzer's stacks.
  Scope* parent = nullptr;
  Scope* var_scope = nullptr;
  Variable* variables = nullptr;
  Variable** variables_end = &variables;
  ast::FunctionDeclaration* functions = nullptr;
  ast::FunctionDeclaration** functions_end = &functions;

  // Set by the bytecode generator, if the scope has captured variables.
  uint16_t location = 0;
  uint32_t size = 0;
};

class ScopeAnalyzer {
 public:
  // A use with no node stands for all those of an inner function.
  struct Use {
    Name* name;
    ast::Identifier* node;
    uint32_t position;
    bool is_assigned;
  };

  ScopeAnalyzer(Arena& arena, NameTable& names) : arena_(arena), names_(names) {}

  Scope* current() const { return current_; }
  Scope* open(ScopeKind kind, uint32_t start);
  void close();
  // Closes a Function scope, and fills in what the header says about its contents. Gives the function's free names.
  std::span<const Use> close_function(FunctionHeader& header);

  // Null if the name is taken.
  Variable* declare(Name* name, VariableKind kind, uint32_t position);
  Variable* declare_hidden(Name* name);
  void add_function(ast::FunctionDeclaration* declaration);
  // The variable of that name in the current scope, if any.
  Variable* find_here(const Name* name) const {
    return name->binding && name->binding->scope == current_ ? name->binding : nullptr;
  }

  void use(ast::Identifier* node) { uses_.push_back({node->name, node, node->start, false}); }
  void use_from_inside(Name* name, uint32_t position, bool is_assigned = false) {
    uses_.push_back({name, nullptr, position, is_assigned});
  }
  void use_eval(uint32_t position, bool is_strict, Permissions permissions);

  size_t use_count() const { return uses_.size(); }
  void forget_uses(size_t count) { uses_.resize(count); }

  // While set, uses are only sorted into bound and free: the tree is about to be dropped.
  bool is_checking_only = false;

 private:
  Variable* add(Scope* scope, Name* name, VariableKind kind, uint32_t position, Variable** link);
  Variable* declare_var(Name* name, VariableKind kind, uint32_t position);
  Variable* declare_implicit(Name* name, FunctionHeader& header);
  void settle_block_functions();
  void copy_parameters_to_vars();
  void bind(const Use& use, Variable* variable);
  void pop();

  Arena& arena_;
  NameTable& names_;
  Scope* current_ = nullptr;
  std::vector<Use> uses_;
  std::vector<ast::FunctionDeclaration*> block_functions_;  // Those that may yet be hoisted.
};

}  // namespace retrace::syntax
