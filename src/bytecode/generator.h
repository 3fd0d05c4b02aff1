// Turns the tree of one function into its body, in one pass.
//
// Registers are a stack: parameters, then the variables of each open scope, then temporaries. An expression is compiled
// into a destination. If that is a variable's register it is written once, last, because the expression may read the
// variable or throw; a temporary may be used for anything on the way. A variable's register serves as an operand
// directly, unless the code between its evaluation and its use assigns the variable.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/stack_limit.h"
#include "bytecode/compiler.h"
#include "bytecode/emitter.h"
#include "bytecode/outer_scope.h"
#include "syntax/ast.h"
#include "syntax/scope.h"

namespace retrace::bytecode {

namespace ast = syntax::ast;

// Shared by the functions that are compiled from one tree.
struct Compilation {
  std::shared_ptr<syntax::SourceSummary> source;
  StackLimit stack_limit;
  ModuleInfo* module = nullptr;
  std::optional<CompileError> error{};
};

std::unique_ptr<FunctionInfo> describe_function(const syntax::FunctionHeader& header, std::string_view name);

class Generator : private Emitter {
 public:
  Generator(Compilation& compilation, const ast::Function& function, Surroundings surroundings);

  // Not to be used if the compilation has an error.
  std::unique_ptr<FunctionBody> generate();

 private:
  using Node = ast::Node;
  using Kind = ast::Kind;
  using Name = syntax::Name;
  using Scope = syntax::Scope;
  using Variable = syntax::Variable;
  using VariableKind = syntax::VariableKind;
  using FunctionSyntax = syntax::FunctionSyntax;
  using TokenKind = syntax::TokenKind;

  // Past this many registers, variables go to scope slots, and leave the rest to temporaries.
  static constexpr uint32_t kVariableRegisterLimit = 16384;

  // Frees the registers that were allocated during its life.
  class Temporaries {
   public:
    explicit Temporaries(Generator& generator) : next_(generator.next_register_), saved_(next_) {}
    Temporaries(const Temporaries&) = delete;
    Temporaries& operator=(const Temporaries&) = delete;
    ~Temporaries() { next_ = saved_; }

   private:
    uint32_t& next_;
    uint32_t saved_;
  };

  struct Environment {
    Scope* scope = nullptr;                     // The innermost that is open.
    Register holder = kScopeRegister;           // Of the innermost that exists at run time.
    std::shared_ptr<const OuterScope> chain{};  // Describes that one.
  };

  // Leaves the scopes that were entered during its life.
  class Nesting {
   public:
    explicit Nesting(Generator& generator)
        : temporaries_(generator), environment_(generator.environment_), saved_(environment_) {}
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { environment_ = std::move(saved_); }

   private:
    Temporaries temporaries_;
    Environment& environment_;
    Environment saved_;
  };

  // Where a name leads, if no object on the way has it.
  struct Binding {
    enum class Where : uint8_t { Register, Slot, Global };
    Name* name = nullptr;
    Where where = Where::Global;
    VariableKind kind = VariableKind::Var;
    bool may_be_empty = false;
    bool is_constant = false;
    Register holder = 0;  // Of the value, or of the scope that `depth` starts from.
    uint16_t depth = 0;
    uint32_t slot = 0;
    uint32_t object_span = 0;  // If an object may have the name: how many run-time scopes, from the innermost, to try.
    uint32_t position = 0;
  };

  // A reference whose parts have been evaluated.
  struct Place {
    enum class Type : uint8_t { Variable, Initialization, Named, Length, Element, Private, Super, Invalid };
    Type type = Type::Invalid;
    Register object = 0;  // For a variable with an object span: the object that has it, or Empty.
    Register key = 0;
    Register receiver = 0;
    uint32_t name = 0;
    uint32_t position = 0;
    Binding binding{};
    std::optional<Register> was_defined{};  // For a global, if it matters: whether it existed.
  };

  // One element of a pattern, between evaluating its target and storing into it.
  struct Target {
    const Node* node;
    const Node* fallback;
    Place place;
    Register value;
  };

  struct Iterator {
    Register object, next;
    bool is_async;
  };

  // A statement that `break`, `continue` or `return` may have to leave. They form a stack.
  struct Cleanup;
  struct Control {
    enum class Type : uint8_t { Break, Continue, Cleanup };
    Type type;
    Name* name = nullptr;
    Label label{};
    Control* outer = nullptr;
  };

  // Code that has something to run on every way out. Each distinct jump out of it is collected, and emitted later.
  struct Cleanup : Control {
    struct Exit {
      Control* target;  // Null for a return.
      Label label;
    };
    Cleanup() : Control{Type::Cleanup} {}

    uint32_t start = 0, end = 0;
    Register value = 0;       // What is returned or thrown.
    Register completion = 0;  // For a finalizer: how it was entered.
    bool completes_normally = false;
    std::vector<Exit> exits;
  };

  // generate_functions.cpp
  void fail(CompileError error);
  bool is_too_deep(const Node& node);
  void function_body();
  void enter_function_scope(Scope* scope, ast::NodeList parameters);
  void bind_implicit(Variable& variable);
  void bind_parameters();
  bool map_parameters(const Scope& scope);
  void make_arguments(Variable& variable, bool is_mapped);
  void finish_return(Register value);
  uint32_t add_function(const ast::Function& function, std::string_view name, Surroundings surroundings);
  void closure(const ast::Function& function, std::string_view name, Register result, uint32_t created_at);
  void method(const ast::Function& function, std::string_view name, Register home, Register result,
              uint32_t created_at);
  void enter_home_scope();
  void set_owner(const Node& function, uint32_t start, uint32_t end);

  // generate_scopes.cpp
  Register new_register(uint32_t count = 1);
  bool holds_variable(Register reg) const { return owners_[reg] != nullptr; }
  Register scratch(Register result) { return holds_variable(result) ? new_register() : result; }
  ScopeLink link_at(uint32_t position) const;
  std::shared_ptr<OuterScope> push_run_time_scope(Register holder, OuterScope::Object object, uint32_t size);
  void enter_scope(Scope* scope);
  void allocate_scope(Scope* scope);
  void allocate_slots(Scope* scope);
  void allocate_variable(Variable& variable);
  void hoist_functions(const Scope* scope);
  bool is_module_scope(const Scope* scope) const;
  bool is_external(const Variable& variable) const;
  void declare_external_variables(const Scope* scope);
  bool conflicts_outside(const Name* name) const;
  void store_declared(const Variable& variable, Register value, bool is_from_block);

  // generate_variables.cpp
  Binding resolve(const ast::Identifier& identifier) const;
  Binding resolve_own(const Variable& variable, uint32_t position) const;
  Binding resolve_outer(Name* name, uint32_t position) const;
  uint32_t own_scopes_inside(const Scope* scope) const;
  Register find_object(const Binding& binding, std::optional<Register> receiver = std::nullopt);
  void check_initialized(const Binding& binding, Register value);
  void load_unchecked(const Binding& binding, Register result);
  void load(const Binding& binding, Register result, bool for_typeof = false);
  void load_variable(const Binding& binding, Register object, Register result, bool for_typeof = false);
  void identifier(const ast::Identifier& node, Register result, bool for_typeof = false);
  void store(const Binding& binding, Register value);
  void initialize(const Binding& binding, Register value);
  void initialize(const Variable& variable, Register value) { initialize(resolve_own(variable, 0), value); }
  static bool is_plain_register(const Binding& binding);
  bool is_undefined(const Node& node) const;

  // generate_expressions.cpp
  void into(const Node& node, Register result, std::string_view name = {});
  Register value(const Node& node);
  Register value_in(const Node& node, Register spare, std::string_view name = {});
  std::optional<Register> variable_register(const Node& node);
  bool may_change(Register reg, uint32_t start, uint32_t end) const {
    return holds_variable(reg) && owners_[reg]->is_assigned_in(start, end);
  }
  Register stable(Register reg, uint32_t start, uint32_t end);
  void effect(const Node& node);
  void branch(const Node& node, bool when, Label& target);
  void branch_on_logical(const ast::Logical& node, bool when, Label& target);
  bool branch_on_comparison(const ast::Binary& node, bool when, Label& target);
  void short_circuit(TokenKind operation, Register value, Label& target);
  void operate(TokenKind operation, Register result, Register left, Register right);
  void binary(const ast::Binary& node, Register result);
  void logical(const ast::Logical& node, Register result);
  void conditional(const ast::Conditional& node, Register result);
  void unary(const ast::Unary& node, Register result);
  void delete_expression(const Node& operand, Register result);
  void read(const Node& node, Register result);
  void optional_chain(const Node& node, Register result);
  void rare_expression(const Node& node, Register result);

  // generate_calls.cpp
  Register call_slots(Register result);
  void callee_and_receiver(const Node& callee, Register slots);
  operand::Range arguments(Register slots, ast::NodeList list);
  bool intrinsic(const ast::Call& node, Register result);
  void call(const ast::Call& node, Register result);
  void construct(Register slots, ast::NodeList list, Register new_target, PositionEntry where, Register result);
  void new_expression(const ast::Call& node, Register result);
  void super_call(const ast::SuperCall& node, Register result);
  void invoke(Register result, Register callee, Register receiver, std::optional<Register> argument = std::nullopt);

  // generate_literals.cpp
  void load_number(double number, Register result);
  uint32_t add_literal(const Node& node);
  void template_literal(const ast::List& node, Register result);
  void array_literal(const ast::List& node, Register result);
  void build_array(ast::NodeList elements, Register result);
  void object_literal(const ast::Object& node, Register result);
  void object_property(const ast::Property& property, Register object);
  static std::optional<std::string_view> named_key(const Node& key);
  void property_key(const ast::Property& property, Register result);
  Register property_value(const ast::Property& property, Register key, Register home, uint32_t created_at);

  // generate_classes.cpp
  void class_definition(const ast::Class& node, std::string_view name, std::optional<Register> key, Register result);
  void class_element(const ast::Class& node, const ast::Property& element, Register home);
  void define_private(const ast::Property& element, Register object, Register value);
  void initializer_body();
  void field(const ast::Property& element);
  void default_constructor();
  void initialize_fields(Register instance);

  // generate_assignments.cpp
  static const Node* object_of(const Node& property);
  static bool is_primitive(const Node& node);
  Place prepare(const Node& target, uint32_t stable_until, std::optional<Register> spare = std::nullopt);
  Place prepare_property(const Node& node, Register object, uint32_t stable_until);
  Place prepare_super(const ast::Index& node);
  Place prepare_for_store(const Node& target, uint32_t stable_until, bool runs_code_between);
  Place prepare_for_update(const Node& target, uint32_t stable_until);
  void load(const Place& place, Register result);
  void store_variable(const Place& place, Register value);
  void store(const Place& place, Register value);
  void throw_static(StaticError error, Name* name = nullptr);
  Register assignment(const ast::Binary& node, Register spare);
  Register logical_assignment(const ast::Binary& node, Register spare);
  Register compound_assignment(const ast::Binary& node, Register spare);
  Register update(const ast::Unary& node, Register spare, bool is_used);
  void declarator(const Node& node, bool is_var);
  std::string_view name_given_by(const Node& target) const;
  bool is_unobserved(const Variable& variable) const;

  // generate_patterns.cpp
  Target begin_target(const Node& element, std::optional<Register> value = std::nullopt);
  void finish_target(const Target& target, const Node* subject = nullptr);
  void destructure(const Node& pattern, Register source, const Node* subject);
  void object_pattern(const ast::Object& pattern, Register source);
  bool is_plain_array_pattern(const ast::List& pattern) const;
  void plain_array_pattern(const ast::List& pattern, Iterator iterator);
  void array_pattern(const ast::List& pattern, Iterator iterator);
  void array_pattern_element(const Node& element, Iterator iterator, Register done);

  // generate_statements.cpp
  void statement(const Node& node);
  void statements(const Scope* scope, ast::NodeList list);
  void reset_completion();
  void block(const ast::Block& node);
  void block_function(const ast::FunctionDeclaration& node);
  void return_statement(const ast::Wrapper& node);
  void if_statement(const ast::Conditional& node);
  void loop_body(const Node& body);
  void for_statement(const ast::For& node);
  void do_statement(const ast::For& node);
  Register loop_subject(const ast::ForEach& node);
  void iteration(const ast::ForEach& node, Register item);
  void for_in_statement(const ast::ForEach& node);
  void for_of_statement(const ast::ForEach& node);
  void switch_statement(const ast::Switch& node);
  std::optional<uint32_t> switch_table(const ast::Switch& node, Register subject);
  void with_statement(const ast::With& node);

  // generate_control.cpp
  void push(Control& control) { control.outer = std::exchange(control_, &control); }
  void pop_and_bind(Control& control);
  Control* jump_target(const ast::Labelled& node) const;
  Cleanup* crosses_cleanup(const Control* target) const;
  Label& route_to(Control* target);
  void return_value(Register value);
  void resume_exit(const Cleanup& cleanup, Control* target);
  void begin_cleanup(Cleanup& cleanup);
  void end_cleanup(Cleanup& cleanup);
  void begin_finally(Cleanup& cleanup);
  void enter_finalizer(Cleanup& cleanup);
  void leave_finalizer(Cleanup& cleanup);
  void jump_if_int(Label& target, Register value, int32_t number, bool when);
  void try_statement(const ast::Try& node);
  void try_catch(const ast::Try& node);
  void begin_disposal(const Scope* scope, Cleanup& cleanup);
  void add_resource(const Variable& variable, Register value);
  void end_disposal(const Scope* scope, Cleanup& cleanup);
  void dispose(const Variable& variable, const Cleanup& cleanup, std::optional<Register> awaits);
  void await_if_owed(Register awaits);

  // generate_iteration.cpp
  Iterator open_iterator(Register iterable, bool is_async);
  void get_property(Register result, Register object, std::string_view name);
  void step_iterator(Iterator iterator, Register result, Label& done);
  void close_iterator(Iterator iterator, bool quietly);
  void close_on_exits(Cleanup& cleanup, Iterator iterator, std::optional<Register> done);
  void await(Register result, Register value) { emit<op::Await>(result, coroutine_, value); }
  void yield(const ast::Wrapper& node, Register result);
  void yield_star(const ast::Wrapper& node, Register result);
  void forward_resumption(Iterator iterator, Register mode, Register received);

  Compilation& compilation_;
  const syntax::NameTable::Known& known_;
  const syntax::FunctionHeader& header_;
  const ast::FunctionCode& code_;
  Surroundings surroundings_;
  Environment environment_;
  bool is_strict_ = header_.is_strict;  // Also in the heritage and the keys of a class.

  uint32_t next_register_ = kFirstParameter;
  std::vector<const Variable*> owners_;  // By register; null for a temporary.
  Register coroutine_ = 0;
  std::optional<Register> completion_;  // The value of a script or eval so far.
  Register derived_result_ = 0;
  Label derived_return_;

  Control* control_ = nullptr;
  Label* chain_end_ = nullptr;  // Of the innermost optional chain.
  std::vector<const ast::Binary*> spine_;
  std::vector<uint32_t> this_properties_;
};

}  // namespace retrace::bytecode
