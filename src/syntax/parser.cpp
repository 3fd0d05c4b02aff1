#include "syntax/parser.h"

#include <string>

#include "syntax/grammar.h"

namespace retrace::syntax {

namespace {
// A scope is reached by a count of hops, which has 16 bits; each level of nesting adds at most two.
constexpr uint32_t kDeepestScope = 30000;
}  // namespace

ParseResult parse_program(const ParseInput& input, FunctionHeader header) {
  input.summary.is_module = header.syntax == FunctionSyntax::Module;
  return Parser(input).program(header);
}

ParseResult parse_function_body(const ParseInput& input, std::span<const std::string_view> parameters) {
  return Parser(input).function_body(parameters);
}

ParseResult parse_dynamic_function(const ParseInput& input, uint32_t parameters_end) {
  return Parser(input).dynamic_function(parameters_end);
}

ParseResult parse_again(const ParseInput& input, uint32_t summary_index) { return Parser(input).again(summary_index); }

Parser::Parser(const ParseInput& input)
    : summary_(input.summary),
      names_(summary_.names),
      arena_(input.arena),
      lexer_(input.text, names_, input.literals, summary_.is_module),
      scopes_(arena_, names_),
      stack_limit_(input.stack_limit) {
  nodes_.reserve(64);
}

ParseResult Parser::program(FunctionHeader header) {
  function_.header = header;
  auto& code = *arena_.make<ast::FunctionCode>();
  code.scope = code.body_scope = open_scope(ScopeKind::Function, 0);
  if (summary_.is_module || header.is_async) function_.await = AwaitIs::Operator;
  function_.header.is_async = false;
  lexer_.start();
  if (summary_.is_module) {
    module_items();
  } else {
    directives(code);
    while (!at(TokenKind::End)) nodes_.push_back(statement_list_item());
  }
  return finish(code, 0);
}

ParseResult Parser::function_body(std::span<const std::string_view> parameters) {
  function_ = state_for({.length = static_cast<uint32_t>(parameters.size()), .syntax = FunctionSyntax::Declaration});
  auto& code = *arena_.make<ast::FunctionCode>();
  code.scope = code.body_scope = open_scope(ScopeKind::Function, 0);
  for (std::string_view name : parameters) {
    nodes_.push_back(binding_identifier(names_.intern(name), 0, VariableKind::Parameter));
  }
  code.parameters = take(nodes_, 0);
  lexer_.start();
  directives(code);
  while (!at(TokenKind::End)) nodes_.push_back(statement_list_item());
  return finish(code, 0);
}

ParseResult Parser::dynamic_function(uint32_t parameters_end) {
  auto& code = *arena_.make<ast::FunctionCode>();
  code.scope = code.body_scope = open_scope(ScopeKind::Function, 0);
  lexer_.start();
  FunctionHeader header = function_prefix(FunctionSyntax::Declaration);
  if (!at(TokenKind::LeftParen)) header.name = identifier();
  required_parameters_end_ = parameters_end;
  Node* closure = function(header, true);
  if (!at(TokenKind::End)) unexpected();
  nodes_.push_back(make<ast::Wrapper>(Kind::Expression, 0, closure));
  return finish(code, 0);
}

ParseResult Parser::again(uint32_t summary_index) {
  const FunctionSummary& summary = summary_.functions[summary_index];
  FunctionHeader header = summary.header;
  is_parsing_again_ = true;
  summaries_end_ = summary.next;
  expect_summary(summary_index + 1);
  function_.header = header;
  allows_in_ = header.allows_in;
  lexer_.seek(header.parameters_start);
  std::span<const ScopeAnalyzer::Use> free_names;
  const ast::FunctionCode* code = function_code(header, free_names);
  ParseResult result;
  result.function = make<ast::Function>(Kind::Function, header.start, summary_index, header, code);
  result.error = lexer_.error();
  return result;
}

ParseResult Parser::finish(ast::FunctionCode& code, size_t first_statement) {
  ParseResult result;
  code.body = take(nodes_, first_statement);
  function_.header.end = position();
  for (const ScopeAnalyzer::Use& use : scopes_.close_function(function_.header)) {
    if (use.name->is_private()) result.free_private_names.emplace_back(use.name, use.position);
  }
  for (const ModuleSyntax::LocalExport& entry : module_.local_exports) {
    if (entry.local->variable) {
      entry.local->variable->is_captured = true;
    } else {
      fail(entry.local->start, "Export '%' is not defined in module", entry.local->name->text());
    }
  }
  result.function = make<ast::Function>(Kind::Function, 0, 0U, function_.header, &code);
  result.error = lexer_.error();
  result.module = std::move(module_);
  return result;
}

ast::Node* Parser::fail(uint32_t where, std::string_view message, std::string_view detail) {
  std::string text(message);
  if (size_t slot = text.find('%'); slot != std::string::npos) text.replace(slot, 1, detail);
  lexer_.fail({std::move(text), where});
  return make(Kind::Null, where);
}

ast::Node* Parser::fail_too_deep() {
  lexer_.fail({"Maximum call stack size exceeded", position(), true});
  return make(Kind::Null, position());
}

ast::Node* Parser::unexpected() {
  std::string_view text = lexer_.slice(position(), token().end);
  switch (token().kind) {
    case TokenKind::End:
      return fail(position(), "Unexpected end of input");
    case TokenKind::Number:
    case TokenKind::BigInt:
      return fail(position(), "Unexpected number");
    case TokenKind::String:
      return fail(position(), "Unexpected string");
    case TokenKind::TemplatePart:
    case TokenKind::TemplateEnd:
      return fail(position(), "Unexpected template string");
    case TokenKind::EscapedReservedWord:
      return fail(position(), "Keyword must not contain escaped characters");
    default:
      bool is_name = is_identifier(token().kind) || at(TokenKind::PrivateName);
      return fail(position(), is_name ? "Unexpected identifier '%'" : "Unexpected token '%'", text);
  }
}

bool Parser::at_statement_end() const {
  return at(TokenKind::Semicolon) || at(TokenKind::RightBrace) || at(TokenKind::End) || token().newline_before;
}

void Parser::expect_semicolon() {
  if (accept(TokenKind::Semicolon) || at_statement_end()) return;
  constexpr std::string_view kAwait = "await";
  uint32_t end = previous_end();
  if (end >= kAwait.size() && lexer_.slice(end - kAwait.size(), end) == kAwait) {
    fail(end - kAwait.size(), "await is only valid in async functions and the top level bodies of modules");
  }
  unexpected();
}

bool Parser::at_async_function() {
  if (!at(TokenKind::Async)) return false;
  Token next = lexer_.peek();
  return next.kind == TokenKind::Function && !next.newline_before;
}

ast::Identifier* Parser::make_use(Name* name, uint32_t start, Kind kind) {
  auto* node = make<ast::Identifier>(kind, start, false, name);
  scopes_.use(node);
  return node;
}

void Parser::check_identifier(const Name* name, uint32_t where) {
  TokenKind word = name->word;
  if (!is_restricted(word)) return;
  if (!is_identifier(word) || (word == TokenKind::Yield && function_.yield_is_operator) ||
      (word == TokenKind::Await && (function_.await != AwaitIs::Identifier || summary_.is_module))) {
    fail(where, "Unexpected reserved word '%'", name->text());
  } else if (is_strict_reserved(word) && is_strict()) {
    fail(where, "Unexpected strict mode reserved word '%'", name->text());
  }
}

void Parser::check_binding_name(const Name* name, uint32_t where) {
  if (!is_strict()) return;
  if (name->word == TokenKind::Eval || name->word == TokenKind::Arguments) {
    fail(where, "Unexpected eval or arguments in strict mode");
  } else if (is_strict_reserved(name->word)) {
    fail(where, "Unexpected strict mode reserved word '%'", name->text());
  }
}

Name* Parser::identifier() {
  if (is_identifier(token().kind)) {
    check_identifier(token().name, position());
  } else {
    unexpected();
  }
  return identifier_name();
}

Name* Parser::identifier_name() {
  if (!is_identifier_name(token().kind)) {
    unexpected();
    return names_.known().undefined;
  }
  Name* name = token().name;
  advance();
  return name;
}

Variable* Parser::declare(Name* name, VariableKind kind, uint32_t where) {
  if (Variable* variable = scopes_.declare(name, kind, where)) return variable;
  if (kind == VariableKind::Parameter) {
    function_.duplicate_parameter = std::min(function_.duplicate_parameter, where);
    return scopes_.find_here(name);
  }
  fail(where, "Identifier '%' has already been declared", name->text());
  return arena_.make<Variable>(name, scopes_.current(), VariableKind::Let);
}

Scope* Parser::open_scope(ScopeKind kind, uint32_t start) {
  Scope* scope = scopes_.open(kind, start);
  if (scope->depth > kDeepestScope) fail_too_deep();
  return scope;
}

}  // namespace retrace::syntax
