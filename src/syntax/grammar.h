// The recursive-descent parser behind parser.h, with one token of lookahead.
//
// An arrow's parameters are read as an expression until the `=>` shows what they were, and then read again. An
// assignment pattern is read as a literal, and checked when the `=` arrives. After an error every token is End (see
// lexer.h), and every function still returns a well-formed node.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "syntax/parser.h"

namespace retrace::syntax {

// Gives a variable a value until the end of the block.
template <typename T>
class Override {
 public:
  Override(T& variable, T value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  Override& operator=(const Override&) = delete;
  ~Override() { variable_ = saved_; }

 private:
  T& variable_;
  T saved_;
};

class Parser {
 public:
  explicit Parser(const ParseInput& input);

  ParseResult program(FunctionHeader header);
  ParseResult function_body(std::span<const std::string_view> parameters);
  ParseResult dynamic_function(uint32_t parameters_end);
  ParseResult again(uint32_t summary_index);

 private:
  using Node = ast::Node;
  using Kind = ast::Kind;

  enum class AwaitIs : uint8_t { Identifier, Operator, Reserved };

  // What the grammar's parameters and the early errors need to know about the function being read.
  struct FunctionState {
    FunctionHeader header;
    AwaitIs await = AwaitIs::Identifier;
    bool yield_is_operator = false;
    bool in_parameters = false;
    bool has_parameter_expressions = false;
    bool in_loop = false;
    bool in_breakable = false;
    bool in_with = false;
    uint32_t first_label = 0;
    uint32_t duplicate_parameter = kNoPosition;
    uint32_t this_initialized_at = kNoPosition;  // Just past a `super()` that is a statement of the body.
  };

  struct Label {
    Name* name;
    uint32_t body_start;
    bool is_loop;
  };

  // An error in a literal that is no error if the literal turns out to be a pattern.
  struct CoverError {
    const char* message = nullptr;
    uint32_t position = 0;
  };

  struct Modifiers {
    ast::PropertyKind kind = ast::PropertyKind::Value;
    bool is_async = false;
    bool is_generator = false;
  };

  // parser.cpp
  const Token& token() const { return lexer_.token(); }
  bool at(TokenKind kind) const { return token().kind == kind; }
  uint32_t position() const { return token().start; }
  uint32_t previous_end() const { return token().previous_end; }
  void advance() { lexer_.advance(); }
  bool accept(TokenKind kind) {
    if (!at(kind)) return false;
    advance();
    return true;
  }
  void expect(TokenKind kind) {
    if (!accept(kind)) unexpected();
  }
  // The condition of a loop over items up to a closing token, which it consumes.
  bool before(TokenKind closer) {
    if (at(TokenKind::End)) unexpected();
    return !at(TokenKind::End) && !accept(closer);
  }
  bool at_statement_end() const;
  void expect_semicolon();
  bool at_async_function();
  bool is_strict() const { return function_.header.is_strict; }
  bool has_failed() const { return lexer_.error().has_value(); }

  // These give a placeholder node. A `%` in the message stands for the detail.
  [[gnu::cold]] Node* fail(uint32_t where, std::string_view message, std::string_view detail = {});
  [[gnu::cold]] Node* unexpected();
  [[gnu::cold]] Node* fail_too_deep();
  bool is_too_deep() const { return stack_limit_.exceeded(); }

  // A node that ends with the last token consumed.
  template <typename T = Node, typename... Fields>
  T* make(Kind kind, uint32_t start, Fields... fields) {
    return arena_.make<T>(Node{.kind = kind, .start = start, .end = previous_end()}, fields...);
  }
  // Moves the top of a scratch stack into the arena.
  template <typename T>
  std::span<T> take(std::vector<T>& stack, size_t first) {
    std::span<T> items = arena_.copy(std::span<const T>(stack).subspan(first));
    stack.erase(stack.begin() + static_cast<ptrdiff_t>(first), stack.end());
    return items;
  }
  ast::Identifier* make_use(Name* name, uint32_t start, Kind kind = Kind::Identifier);
  void check_identifier(const Name* name, uint32_t where);
  void check_binding_name(const Name* name, uint32_t where);
  Name* identifier();
  Name* identifier_name();
  Variable* declare(Name* name, VariableKind kind, uint32_t where);
  Scope* open_scope(ScopeKind kind, uint32_t start);
  ParseResult finish(ast::FunctionCode& code, size_t first_statement);

  // parse_expressions.cpp
  Node* expression();
  Node* expression_with_in();
  Node* sequence_after(Node* first, uint32_t start);
  Node* assignment();
  Node* assignment_with_in();
  bool at_lone_operand() const;
  Node* assignment_or_pattern();
  Node* finish_assignment(Node* target, uint32_t start);
  void report_cover_error();
  Node* yield_expression();
  Node* conditional();
  Node* binary(int lowest_precedence);
  Node* private_in(int lowest_precedence);
  Node* logical(Node* first, uint32_t start);
  Node* unary();
  Node* prefix_operation();
  void note_await(uint32_t where);
  Node* suffixes(Node* node, uint32_t start, bool allows_calls);
  Node* member(Node* object, uint32_t start, bool is_optional);
  Node* index(Node* object, uint32_t start, bool is_optional);
  Node* call(Node* callee, uint32_t start, uint32_t callee_end, bool is_optional);
  ast::NodeList arguments(bool may_be_parameters = false);
  ast::Identifier* private_name();
  Node* primary();
  Node* identifier_reference(Name* name, uint32_t start);
  Node* parenthesized();
  Node* new_expression();
  Node* super_expression();
  Node* import_expression();

  // parse_literals.cpp
  Node* literal();
  Node* make_string(std::string_view text, uint32_t start);
  Node* make_number(double value, uint32_t start);
  Node* regexp_literal();
  Node* template_literal();
  Node* tagged_template(Node* tag, uint32_t start);
  bool resume_template();
  Node* array_literal();
  Node* object_literal();
  ast::Property object_property();
  static bool is_named(const ast::Property& property, std::string_view name);
  static bool starts_property_key(TokenKind kind);
  Modifiers method_modifiers();
  void property_key(ast::Property& property);
  Node* method(Modifiers modifiers, FunctionSyntax syntax, uint32_t start);

  // parse_patterns.cpp
  void check_simple_target(Node* target, const char* message, bool allows_call);
  void convert_to_pattern(Node* node);
  void convert_element(Node* node);
  Node* binding_target(VariableKind kind);
  Node* binding_element(VariableKind kind);
  Node* with_default(Node* target);
  Node* binding_identifier(Name* name, uint32_t start, VariableKind kind);
  Node* array_binding(VariableKind kind);
  Node* object_binding(VariableKind kind);
  void mark_initialized(Variable** first);

  // parse_functions.cpp
  Node* function_expression(bool is_eager);
  Node* function_declaration(bool is_default_export = false);
  FunctionHeader function_prefix(FunctionSyntax syntax);
  Node* arrow_function();
  ast::Function* function(FunctionHeader header, bool is_eager = false);
  bool at_summarized_function() const { return position() == next_summary_start_; }
  void expect_summary(uint32_t index);
  ast::Function* skip_function();
  ast::FunctionCode* function_code(FunctionHeader& header, std::span<const ScopeAnalyzer::Use>& free_names);
  FunctionState state_for(FunctionHeader header) const;
  void parameters(ast::FunctionCode& code);
  void directives(const ast::FunctionCode& code);
  void check_signature(const ast::FunctionCode& code);
  void function_statements(ast::FunctionCode& code);

  // parse_classes.cpp
  struct ClassState;
  Node* class_declaration();
  Node* initialization(Name* name, Node* value, uint32_t start);
  ast::Class* class_expression();
  void class_element(ClassState& state);
  void class_constructor(ClassState& state, Modifiers modifiers, uint32_t start);
  static FunctionSyntax constructor_syntax(const ast::Class& node);
  void class_initializer_part(ClassState& state, ast::Property& element);
  void declare_private(ClassState& state, ast::Property& element);
  void finish_class(ClassState& state);

  // parse_statements.cpp
  Node* statement_list_item();
  Node* statement();
  Node* substatement();
  void close_region(size_t first);
  std::optional<VariableKind> declaration_kind(bool in_for_head);
  ast::Declaration* declaration(VariableKind kind, bool in_for_head);
  Node* declarator(VariableKind kind, bool in_for_head);
  ast::NodeList statements_to_brace();
  Node* block(ScopeKind kind = ScopeKind::Block);
  Node* expression_statement(bool allows_labelled_function);
  Node* labelled_statement(Name* label, uint32_t start, bool allows_function);
  Node* condition();
  Node* if_statement();
  Node* if_branch();
  Node* loop_body();
  Node* while_statement();
  Node* do_statement();
  Node* for_statement();
  Node* for_head_expression(bool is_await);
  Node* for_each_statement(uint32_t start, Scope* scope, Node* head, bool is_await);
  Node* switch_statement();
  Node* jump_statement();
  Node* return_statement();
  Node* throw_statement();
  Node* try_statement();
  Node* with_statement();

  // parse_modules.cpp
  void module_items();
  void import_declaration();
  void import_list();
  void import_binding(Name* imported, uint32_t start);
  Node* export_declaration();
  Node* export_default(uint32_t start);
  void export_list();
  void export_local(Name* exported, Name* local, uint32_t where);
  void export_bound_names(const Node* node);
  void claim_export_name(Name* name, uint32_t where);
  Name* module_export_name();
  uint32_t module_request();

  SourceSummary& summary_;
  NameTable& names_;
  Arena& arena_;
  Lexer lexer_;
  ScopeAnalyzer scopes_;
  StackLimit stack_limit_;
  FunctionState function_;
  bool allows_in_ = true;
  CoverError cover_error_;
  uint32_t eager_function_start_ = kNoPosition;     // Where `function` would follow `(` or `!`.
  uint32_t required_parameters_end_ = kNoPosition;  // For the next function's `)`.

  uint32_t summary_count_ = 0;  // Of those that stand; the rest were in text that is being read again.

  // When parsing again: the summaries of the inner functions still to come, as [next, end).
  bool is_parsing_again_ = false;
  uint32_t next_summary_ = 0, summaries_end_ = 0;
  uint32_t next_summary_start_ = kNoPosition;

  // Arrows with functions in their parameters. Finding each out anew would take time exponential in their nesting.
  std::unordered_set<uint32_t> known_arrows_;

  std::vector<Node*> nodes_;
  std::vector<int32_t> integers_;
  std::vector<ast::Property> properties_;
  std::vector<ast::Case> cases_;
  std::vector<Label> labels_;
  std::vector<Variable*> region_variables_;  // Initialized by statements whose enclosing statement is still open.

  ModuleSyntax module_;
  std::unordered_set<const Name*> export_names_;
  std::unordered_multimap<std::string_view, uint32_t> request_indices_;
};

}  // namespace retrace::syntax
