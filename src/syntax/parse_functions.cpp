// Functions, and the three things that can become of one: it is kept, it is checked and summarized, or, if an earlier
// parse summarized it, it is stepped over.
#include "syntax/grammar.h"

namespace retrace::syntax {

using ast::Node;

FunctionHeader Parser::function_prefix(FunctionSyntax syntax) {
  FunctionHeader header{.start = position(), .syntax = syntax};
  header.is_async = accept(TokenKind::Async);
  expect(TokenKind::Function);
  header.is_generator = accept(TokenKind::Star);
  return header;
}

Node* Parser::function_expression(bool is_eager) {
  FunctionHeader header = function_prefix(FunctionSyntax::Expression);
  if (!at(TokenKind::LeftParen)) {
    Override yield(function_.yield_is_operator, static_cast<bool>(header.is_generator));
    Override await(function_.await, header.is_async ? AwaitIs::Operator : AwaitIs::Identifier);
    header.name = identifier();
  }
  return function(header, is_eager);
}

Node* Parser::function_declaration(bool is_default_export) {
  FunctionHeader header = function_prefix(FunctionSyntax::Declaration);
  uint32_t name_start = position();
  if (!at(TokenKind::LeftParen)) {
    header.name = identifier();
  } else if (!is_default_export) {
    return fail(header.start, "Function statements require a function name");
  }
  const Scope* scope = scopes_.current();
  VariableKind kind = VariableKind::LexicalFunction;
  if (scope == scope->var_scope) {
    if (function_.header.syntax != FunctionSyntax::Module) kind = VariableKind::Function;
  } else if (!is_strict() && !header.is_async && !header.is_generator) {
    kind = VariableKind::SloppyFunction;
  }
  Variable* variable = declare(header.name ? header.name : names_.known().default_export, kind, name_start);
  auto* node = make<ast::FunctionDeclaration>(Kind::FunctionDeclaration, header.start, function(header), variable);
  scopes_.add_function(node);
  return node;
}

Node* Parser::arrow_function() {
  FunctionHeader header{.start = position(), .syntax = FunctionSyntax::Arrow, .allows_in = allows_in_};
  if (at(TokenKind::Async)) {
    Token next = lexer_.peek();
    header.is_async = next.kind != TokenKind::Arrow && !next.newline_before;
  }
  return function(header);
}

void Parser::expect_summary(uint32_t index) {
  next_summary_ = index;
  next_summary_start_ = index < summaries_end_ ? summary_.functions[index].header.parameters_start : kNoPosition;
}

ast::Function* Parser::skip_function() {
  uint32_t index = next_summary_;
  const FunctionSummary& summary = summary_.functions[index];
  for (FreeName free : summary.free_names) {
    scopes_.use_from_inside(names_.by_id(free.id), summary.header.parameters_start, free.is_assigned);
  }
  scopes_.current()->has_eval |= summary.header.has_eval;
  expect_summary(summary.next);
  lexer_.seek(summary.header.end);
  return make<ast::Function>(Kind::Function, summary.header.start, index, summary.header, nullptr);
}

// From the parameters on. An eager function is likely to be called at once, so its tree is worth keeping.
ast::Function* Parser::function(FunctionHeader header, bool is_eager) {
  if (at_summarized_function()) return skip_function();
  header.parameters_start = position();
  header.is_strict = is_strict();
  uint32_t index = summary_count_++;
  if (index == summary_.functions.size()) summary_.functions.emplace_back();

  Override checking(scopes_.is_checking_only, scopes_.is_checking_only || !is_eager);
  Arena::Mark mark = arena_.mark();
  std::span<const ScopeAnalyzer::Use> uses;
  const ast::FunctionCode* code = function_code(header, uses);
  if (scopes_.is_checking_only) {
    code = nullptr;
    arena_.rewind(mark);
    auto* free_names = static_cast<FreeName*>(summary_.free_names.allocate(uses.size() * sizeof(FreeName)));
    for (size_t i = 0; i < uses.size(); ++i) free_names[i] = {uses[i].name->id, uses[i].is_assigned};
    summary_.functions[index] = {header, {free_names, uses.size()}, summary_count_};
  }
  return make<ast::Function>(Kind::Function, header.start, index, header, code);
}

Parser::FunctionState Parser::state_for(FunctionHeader header) const {
  FunctionState state{.header = header, .first_label = static_cast<uint32_t>(labels_.size())};
  if (header.syntax == FunctionSyntax::Arrow) {
    state.header.permissions = function_.header.permissions;
  } else {
    state.header.permissions = {.new_target = true,
                                .super_property = header.syntax >= FunctionSyntax::Method,
                                .super_call = header.syntax == FunctionSyntax::DerivedConstructor,
                                .arguments = header.syntax != FunctionSyntax::Initializer};
  }
  if (header.is_async) state.await = AwaitIs::Operator;
  state.yield_is_operator = header.is_generator;
  return state;
}

ast::FunctionCode* Parser::function_code(FunctionHeader& header, std::span<const ScopeAnalyzer::Use>& free_names) {
  FunctionState outer = function_;
  function_ = state_for(header);
  Override cover(cover_error_, {});
  size_t region = region_variables_.size();
  auto& code = *arena_.make<ast::FunctionCode>();
  code.scope = code.body_scope = open_scope(ScopeKind::Function, position());

  if (header.syntax == FunctionSyntax::Arrow) {
    if (header.is_async) advance();
    // An arrow's parameters still belong to the code around it.
    Override yield(function_.yield_is_operator, outer.yield_is_operator);
    Override await(function_.await, header.is_async ? AwaitIs::Operator : outer.await);
    parameters(code);
    if (token().newline_before || !at(TokenKind::Arrow)) fail(header.start, "Malformed arrow function parameter list");
    advance();
  } else {
    parameters(code);
  }

  if (function_.has_parameter_expressions) code.body_scope = open_scope(ScopeKind::Body, position());
  code.body_scope->start = position();
  function_statements(code);
  if (code.body_scope != code.scope) scopes_.close();
  if (header.syntax == FunctionSyntax::DerivedConstructor) {
    declare(names_.known().this_value, VariableKind::Implicit, 0)->initialized_at = function_.this_initialized_at;
  }
  region_variables_.resize(region);
  header = function_.header;
  header.end = previous_end();
  free_names = scopes_.close_function(header);
  function_ = outer;
  return &code;
}

void Parser::parameters(ast::FunctionCode& code) {
  Override in_parameters(function_.in_parameters, true);
  uint32_t required_end = std::exchange(required_parameters_end_, kNoPosition);
  size_t base = nodes_.size();
  if (function_.header.syntax == FunctionSyntax::Arrow && !at(TokenKind::LeftParen)) {
    if (!is_identifier(token().kind)) fail(position(), "Malformed arrow function parameter list");
    nodes_.push_back(binding_target(VariableKind::Parameter));
  } else {
    expect(TokenKind::LeftParen);
    while (before(TokenKind::RightParen)) {
      uint32_t start = position();
      Variable** first = code.scope->variables_end;
      if (accept(TokenKind::Ellipsis)) {
        nodes_.push_back(make<ast::Wrapper>(Kind::Spread, start, binding_target(VariableKind::Parameter)));
        if (!at(TokenKind::RightParen)) fail(start, "Rest parameter must be last formal parameter");
      } else {
        nodes_.push_back(binding_element(VariableKind::Parameter));
      }
      mark_initialized(first);
      if (!at(TokenKind::RightParen)) expect(TokenKind::Comma);
    }
  }
  if (required_end != kNoPosition && previous_end() != required_end + 1) {
    fail(previous_end(), "Arg string terminates parameters early");
  }
  code.parameters = take(nodes_, base);
  auto is_optional = [](const Node* node) { return node->is(Kind::Assign) || node->is(Kind::Spread); };
  auto is_simple = [](const Node* node) { return node->is(Kind::Identifier); };
  function_.header.length =
      std::find_if(code.parameters.begin(), code.parameters.end(), is_optional) - code.parameters.begin();
  code.has_simple_parameters = std::all_of(code.parameters.begin(), code.parameters.end(), is_simple);
}

// Leaves the directives on the node stack, as the statements that they are.
void Parser::directives(const ast::FunctionCode& code) {
  CoverError octal;
  while (at(TokenKind::String)) {
    uint32_t start = position();
    std::string_view text = lexer_.slice(start + 1, token().end - 1);
    if (token().objection) octal = {token().objection, start};
    Node* node = statement();
    nodes_.push_back(node);
    if (!node->is(Kind::Expression) || !node->as<ast::Wrapper>().operand->is(Kind::String)) return;
    if (text != "use strict") continue;
    if (!code.has_simple_parameters) {
      fail(start, "Illegal 'use strict' directive in function with non-simple parameter list");
    }
    if (octal.message) fail(octal.position, octal.message);
    function_.header.is_strict = true;
  }
}

// The errors in a name and parameters that depend on whether the body is strict.
void Parser::check_signature(const ast::FunctionCode& code) {
  const FunctionHeader& header = function_.header;
  if (function_.duplicate_parameter != kNoPosition &&
      (is_strict() || !code.has_simple_parameters || header.syntax >= FunctionSyntax::Arrow)) {
    fail(function_.duplicate_parameter, "Duplicate parameter name not allowed in this context");
  }
  if (header.name) check_binding_name(header.name, header.start);
  for (const Node* parameter : code.parameters) {
    if (parameter->is(Kind::Identifier)) check_binding_name(parameter->as<ast::Identifier>().name, parameter->start);
  }
  if (header.syntax == FunctionSyntax::Getter && !code.parameters.empty()) {
    fail(header.parameters_start, "Getter must not have any formal parameters");
  }
  if (header.syntax == FunctionSyntax::Setter &&
      (code.parameters.size() != 1 || code.parameters[0]->is(Kind::Spread))) {
    fail(header.parameters_start, "Setter must have exactly one formal parameter");
  }
}

void Parser::function_statements(ast::FunctionCode& code) {
  size_t base = nodes_.size();
  if (function_.header.syntax == FunctionSyntax::Arrow && !at(TokenKind::LeftBrace)) {
    check_signature(code);
    uint32_t start = position();
    nodes_.push_back(make<ast::Wrapper>(Kind::Return, start, assignment()));
  } else {
    Override allow(allows_in_, true);
    expect(TokenKind::LeftBrace);
    directives(code);
    check_signature(code);
    while (before(TokenKind::RightBrace)) {
      Node* node = statement_list_item();
      nodes_.push_back(node);
      if (node->is(Kind::Expression) && node->as<ast::Wrapper>().operand->is(Kind::SuperCall)) {
        function_.this_initialized_at = std::min(function_.this_initialized_at, node->end);
      }
    }
  }
  code.body = take(nodes_, base);
}

}  // namespace retrace::syntax
