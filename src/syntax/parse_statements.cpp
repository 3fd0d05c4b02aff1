// https://tc39.es/ecma262/#sec-ecmascript-language-statements-and-declarations
//
// A region is a run of statements that is entered only at its top: a block, a case, or the body of another statement.
// A declaration has certainly run from its own end to the end of its region.
#include <algorithm>

#include "syntax/grammar.h"

namespace retrace::syntax {

using ast::Node;

Node* Parser::statement_list_item() {
  if (is_too_deep()) return fail_too_deep();
  switch (token().kind) {
    case TokenKind::Function:
      return function_declaration();
    case TokenKind::Class:
      return class_declaration();
    case TokenKind::Async:
      if (at_async_function()) return function_declaration();
      break;
    case TokenKind::Const:
    case TokenKind::Let:
    case TokenKind::Using:
    case TokenKind::Await:
      if (std::optional<VariableKind> kind = declaration_kind(false)) return declaration(*kind, false);
      break;
    default:
      break;
  }
  return is_identifier(token().kind) ? expression_statement(true) : statement();
}

Node* Parser::statement() {
  if (is_too_deep()) return fail_too_deep();
  uint32_t start = position();
  switch (token().kind) {
    case TokenKind::LeftBrace:
      return block();
    case TokenKind::Var:
      return declaration(VariableKind::Var, false);
    case TokenKind::If:
      return if_statement();
    case TokenKind::While:
      return while_statement();
    case TokenKind::Do:
      return do_statement();
    case TokenKind::For:
      return for_statement();
    case TokenKind::Switch:
      return switch_statement();
    case TokenKind::Break:
    case TokenKind::Continue:
      return jump_statement();
    case TokenKind::Return:
      return return_statement();
    case TokenKind::Throw:
      return throw_statement();
    case TokenKind::Try:
      return try_statement();
    case TokenKind::With:
      return with_statement();
    case TokenKind::Debugger:
      advance();
      [[fallthrough]];
    case TokenKind::Semicolon:
      expect_semicolon();
      return make(Kind::Empty, start);
    case TokenKind::Class:
      return unexpected();
    case TokenKind::Async:
      if (!at_async_function()) break;
      [[fallthrough]];
    case TokenKind::Function:
      return fail(start, "Functions can only be declared at top level or inside a block");
    case TokenKind::Let:
      if (Token next = lexer_.peek();
          next.kind == TokenKind::LeftBracket ||
          (!next.newline_before && (is_identifier(next.kind) || next.kind == TokenKind::LeftBrace))) {
        return fail(start, "Lexical declaration cannot appear in a single-statement context");
      }
      break;
    default:
      break;
  }
  return expression_statement(false);
}

void Parser::close_region(size_t first) {
  for (; region_variables_.size() > first; region_variables_.pop_back()) {
    region_variables_.back()->initialized_until = previous_end();
  }
}

Node* Parser::substatement() {
  size_t region = region_variables_.size();
  Node* node = statement();
  close_region(region);
  return node;
}

ast::NodeList Parser::statements_to_brace() {
  size_t region = region_variables_.size();
  size_t base = nodes_.size();
  while (before(TokenKind::RightBrace)) nodes_.push_back(statement_list_item());
  close_region(region);
  return take(nodes_, base);
}

Node* Parser::block(ScopeKind kind) {
  uint32_t start = position();
  Scope* scope = open_scope(kind, start);
  expect(TokenKind::LeftBrace);
  ast::NodeList body = statements_to_brace();
  scopes_.close();
  return make<ast::Block>(Kind::Block, start, scope, body);
}

// The kind of declaration that starts here, if one does.
std::optional<VariableKind> Parser::declaration_kind(bool in_for_head) {
  auto follows_on_line = [](const Token& next) { return is_identifier(next.kind) && !next.newline_before; };
  auto second_next = [this] {
    Token first = token();
    advance();
    Token second = lexer_.peek();
    lexer_.seek(first.previous_end);
    return second;
  };
  switch (token().kind) {
    case TokenKind::Var:
      return VariableKind::Var;
    case TokenKind::Const:
      return VariableKind::Const;
    case TokenKind::Let: {
      TokenKind next = lexer_.peek().kind;
      if (is_identifier(next) || next == TokenKind::LeftBracket || next == TokenKind::LeftBrace)
        return VariableKind::Let;
      return std::nullopt;
    }
    case TokenKind::Using: {
      Token next = lexer_.peek();
      if (!follows_on_line(next)) return std::nullopt;
      if (in_for_head && next.kind == TokenKind::Of && second_next().kind != TokenKind::Assign) return std::nullopt;
      return VariableKind::Using;
    }
    case TokenKind::Await: {
      if (function_.await != AwaitIs::Operator) return std::nullopt;
      Token next = lexer_.peek();
      if (next.kind != TokenKind::Using || next.newline_before || !follows_on_line(second_next())) return std::nullopt;
      return VariableKind::AwaitUsing;
    }
    default:
      return std::nullopt;
  }
}

ast::Declaration* Parser::declaration(VariableKind kind, bool in_for_head) {
  uint32_t start = position();
  if (is_disposable(kind)) {
    const Scope* scope = scopes_.current();
    if (scope->kind == ScopeKind::Switch) fail(start, "A using declaration in a case needs a block around it");
    if (!scope->parent && is_top_level(function_.header.syntax) && !summary_.is_module) {
      fail(start, "A using declaration is not allowed at the top level of a script");
    }
  }
  if (kind == VariableKind::AwaitUsing) {
    note_await(start);
    advance();
  }
  advance();
  size_t base = nodes_.size();
  do {
    nodes_.push_back(declarator(kind, in_for_head));
  } while (accept(TokenKind::Comma));
  if (!in_for_head) expect_semicolon();
  return make<ast::Declaration>(Kind::Declaration, start, kind == VariableKind::Var, take(nodes_, base));
}

Node* Parser::declarator(VariableKind kind, bool in_for_head) {
  Variable** first = scopes_.current()->variables_end;
  if (is_disposable(kind) && !is_identifier(token().kind)) return unexpected();
  Node* target = binding_target(kind);
  Node* node = target;
  bool is_loop_variable = in_for_head && (at(TokenKind::In) || at(TokenKind::Of));
  if (uint32_t operator_position = position(); accept(TokenKind::Assign)) {
    node = make<ast::Binary>(Kind::Assign, target->start, TokenKind::Assign, operator_position, target, assignment());
  } else if (!is_loop_variable && (is_immutable(kind) || !target->is(Kind::Identifier))) {
    return fail(target->start, "Missing initializer in % declaration",
                target->is_pattern()  ? "destructuring"
                : is_disposable(kind) ? "using"
                                      : "const");
  }
  if (kind != VariableKind::Var) {
    mark_initialized(first);
  } else if (node != target && target->is(Kind::Identifier) && !function_.in_with) {
    Variable* variable = target->as<ast::Identifier>().name->binding;
    if (variable && variable->kind == VariableKind::Var && variable->declared_at == target->start) {
      variable->initialized_at = previous_end();
      region_variables_.push_back(variable);
    }
  }
  return node;
}

Node* Parser::expression_statement(bool allows_labelled_function) {
  uint32_t start = position();
  size_t use_count = scopes_.use_count();
  Node* node = expression();
  if (at(TokenKind::Colon) && node->is(Kind::Identifier) && !node->is_parenthesized) {
    scopes_.forget_uses(use_count);
    return labelled_statement(node->as<ast::Identifier>().name, start, allows_labelled_function);
  }
  expect_semicolon();
  return make<ast::Wrapper>(Kind::Expression, start, node);
}

Node* Parser::labelled_statement(Name* label, uint32_t start, bool allows_function) {
  advance();
  bool is_loop = at(TokenKind::For) || at(TokenKind::While) || at(TokenKind::Do);
  for (Label& outer : std::span(labels_).subspan(function_.first_label)) {
    if (outer.name == label) return fail(start, "Label '%' has already been declared", label->text());
    if (outer.body_start == start) outer = {outer.name, position(), is_loop};
  }
  labels_.push_back({label, position(), is_loop});
  Node* body = nullptr;
  if (at(TokenKind::Function) && allows_function && !is_strict() && lexer_.peek().kind != TokenKind::Star) {
    body = function_declaration();
  } else if (allows_function && is_identifier(token().kind) && lexer_.peek().kind == TokenKind::Colon) {
    size_t region = region_variables_.size();
    body = expression_statement(true);
    close_region(region);
  } else {
    body = substatement();
  }
  labels_.pop_back();
  return make<ast::Labelled>(Kind::Labelled, start, label, body);
}

Node* Parser::condition() {
  expect(TokenKind::LeftParen);
  Node* node = expression();
  expect(TokenKind::RightParen);
  return node;
}

// https://tc39.es/ecma262/#sec-functiondeclarations-in-ifstatement-statement-clauses
Node* Parser::if_branch() {
  if (!at(TokenKind::Function) || is_strict() || lexer_.peek().kind == TokenKind::Star) return substatement();
  uint32_t start = position();
  Scope* scope = open_scope(ScopeKind::Block, start);
  nodes_.push_back(function_declaration());
  scopes_.close();
  return make<ast::Block>(Kind::Block, start, scope, take(nodes_, nodes_.size() - 1));
}

// A loop, so that a chain of `else if` can be any length.
Node* Parser::if_statement() {
  Node* first = nullptr;
  for (Node** link = &first;;) {
    uint32_t start = position();
    advance();
    Node* test = condition();
    auto* node = make<ast::Conditional>(Kind::If, start, test, if_branch(), nullptr);
    *link = node;
    link = &node->otherwise;
    if (!accept(TokenKind::Else)) return first;
    if (!at(TokenKind::If)) {
      *link = if_branch();
      return first;
    }
  }
}

Node* Parser::loop_body() {
  Override in_loop(function_.in_loop, true);
  Override in_breakable(function_.in_breakable, true);
  return substatement();
}

Node* Parser::while_statement() {
  uint32_t start = position();
  advance();
  Node* test = condition();
  return make<ast::For>(Kind::For, start, nullptr, nullptr, test, nullptr, loop_body());
}

Node* Parser::do_statement() {
  uint32_t start = position();
  advance();
  Node* body = loop_body();
  expect(TokenKind::While);
  Node* test = condition();
  accept(TokenKind::Semicolon);
  return make<ast::For>(Kind::DoWhile, start, nullptr, nullptr, test, nullptr, body);
}

// The expression that starts the head of a `for`: a target if `in` or `of` follows, else an Expression statement.
Node* Parser::for_head_expression(bool is_await) {
  Override cover(cover_error_, {});
  uint32_t start = position();
  bool starts_with_let = at(TokenKind::Let);
  Node* node = is_await ? suffixes(primary(), start, true) : assignment_or_pattern();
  if (!at(TokenKind::In) && !at(TokenKind::Of)) {
    report_cover_error();
    return make<ast::Wrapper>(Kind::Expression, start, sequence_after(node, start));
  }
  if (starts_with_let && at(TokenKind::Of)) return fail(start, "The left-hand side of a for-of loop may not be 'let'");
  if (node->is_pattern()) {
    convert_to_pattern(node);
  } else {
    report_cover_error();
    check_simple_target(node, "Invalid left-hand side in for-loop", true);
  }
  return node;
}

Node* Parser::for_statement() {
  uint32_t start = position();
  advance();
  bool is_await = function_.await == AwaitIs::Operator && accept(TokenKind::Await);
  if (is_await) note_await(start);
  expect(TokenKind::LeftParen);
  Scope* scope = nullptr;
  Node* head = nullptr;
  if (!at(TokenKind::Semicolon)) {
    Override forbid(allows_in_, false);
    std::optional<VariableKind> kind = declaration_kind(true);
    if (kind && kind != VariableKind::Var) scope = open_scope(ScopeKind::Block, position());
    head = kind ? declaration(*kind, true) : for_head_expression(is_await);
  }
  Node* node = nullptr;
  if (head && !head->is(Kind::Expression) && (at(TokenKind::Of) || (at(TokenKind::In) && !is_await))) {
    node = for_each_statement(start, scope, head, is_await);
  } else {
    if (is_await) unexpected();
    expect(TokenKind::Semicolon);
    Node* test = at(TokenKind::Semicolon) ? nullptr : expression();
    expect(TokenKind::Semicolon);
    Node* update = at(TokenKind::RightParen) ? nullptr : expression();
    expect(TokenKind::RightParen);
    node = make<ast::For>(Kind::For, start, scope, head, test, update, loop_body());
  }
  if (scope) scopes_.close();
  return node;
}

Node* Parser::for_each_statement(uint32_t start, Scope* scope, Node* head, bool is_await) {
  bool is_of = at(TokenKind::Of);
  std::string_view loop = is_of ? "for-of" : "for-in";
  Node* target = head;
  Node* legacy_initializer = nullptr;
  if (head->is(Kind::Declaration)) {
    ast::NodeList declarators = head->as<ast::Declaration>().declarators;
    if (declarators.size() != 1) return fail(head->start, "A % loop must have a single binding", loop);
    if (scope && scope->has_disposables && !is_of) return fail(head->start, "A for-in loop may not declare 'using'");
    target = declarators[0];
    if (target->is(Kind::Assign)) {
      legacy_initializer = head;
      target = target->as<ast::Binary>().left;
      if (is_of || scope || is_strict() || target->is_pattern()) {
        return fail(head->start, "% loop variable declaration may not have an initializer", loop);
      }
    }
  }
  advance();
  Node* subject = is_of ? assignment() : expression();
  if (scope) mark_initialized(&scope->variables);
  expect(TokenKind::RightParen);
  return make<ast::ForEach>(is_of ? Kind::ForOf : Kind::ForIn, start, is_await, scope, target, legacy_initializer,
                            subject, loop_body());
}

Node* Parser::switch_statement() {
  uint32_t start = position();
  advance();
  Node* subject = condition();
  Override in_breakable(function_.in_breakable, true);
  Scope* scope = open_scope(ScopeKind::Switch, position());
  size_t first_case = cases_.size();
  bool has_default = false;
  expect(TokenKind::LeftBrace);
  while (before(TokenKind::RightBrace)) {
    Node* test = nullptr;
    if (at(TokenKind::Default)) {
      if (std::exchange(has_default, true)) fail(position(), "More than one default clause in switch statement");
      advance();
    } else {
      expect(TokenKind::Case);
      test = expression();
    }
    expect(TokenKind::Colon);
    size_t region = region_variables_.size();
    size_t base = nodes_.size();
    while (!at(TokenKind::Case) && !at(TokenKind::Default) && !at(TokenKind::RightBrace) && !at(TokenKind::End)) {
      nodes_.push_back(statement_list_item());
    }
    close_region(region);
    cases_.push_back({test, take(nodes_, base)});
  }
  scopes_.close();
  return make<ast::Switch>(Kind::Switch, start, scope, subject, take(cases_, first_case));
}

Node* Parser::jump_statement() {
  uint32_t start = position();
  bool is_break = at(TokenKind::Break);
  advance();
  Name* name = at_statement_end() ? nullptr : identifier();
  if (name) {
    auto label = std::find_if(labels_.begin() + function_.first_label, labels_.end(),
                              [name](const Label& candidate) { return candidate.name == name; });
    if (label == labels_.end()) return fail(start, "Undefined label '%'", name->text());
    if (!is_break && !label->is_loop) {
      return fail(start, "Illegal continue statement: '%' does not denote an iteration statement", name->text());
    }
  } else if (is_break ? !function_.in_breakable : !function_.in_loop) {
    return fail(start, "Illegal % statement", is_break ? "break" : "continue");
  }
  expect_semicolon();
  return make<ast::Labelled>(is_break ? Kind::Break : Kind::Continue, start, name, nullptr);
}

Node* Parser::return_statement() {
  uint32_t start = position();
  FunctionSyntax syntax = function_.header.syntax;
  if (is_top_level(syntax) || syntax == FunctionSyntax::Initializer) return fail(start, "Illegal return statement");
  advance();
  Node* value = at_statement_end() ? nullptr : expression();
  expect_semicolon();
  return make<ast::Wrapper>(Kind::Return, start, value);
}

Node* Parser::throw_statement() {
  uint32_t start = position();
  advance();
  if (token().newline_before) return fail(start, "Illegal newline after throw");
  Node* value = expression();
  expect_semicolon();
  return make<ast::Wrapper>(Kind::Throw, start, value);
}

Node* Parser::try_statement() {
  auto* node = make<ast::Try>(Kind::Try, position());
  advance();
  node->body = block();
  if (accept(TokenKind::Catch)) {
    node->catch_scope = open_scope(ScopeKind::Catch, position());
    if (accept(TokenKind::LeftParen)) {
      node->parameter = binding_target(is_identifier(token().kind) ? VariableKind::SimpleCatch : VariableKind::Let);
      mark_initialized(&node->catch_scope->variables);
      expect(TokenKind::RightParen);
    }
    node->handler = block(ScopeKind::CatchBody);
    scopes_.close();
  }
  if (accept(TokenKind::Finally)) node->finalizer = block();
  if (!node->handler && !node->finalizer) return fail(position(), "Missing catch or finally after try");
  node->end = previous_end();
  return node;
}

Node* Parser::with_statement() {
  uint32_t start = position();
  if (is_strict()) return fail(start, "Strict mode code may not include a with statement");
  advance();
  Node* object = condition();
  Override in_with(function_.in_with, true);
  Scope* scope = open_scope(ScopeKind::With, position());
  Node* body = substatement();
  scopes_.close();
  return make<ast::With>(Kind::With, start, scope, object, body);
}

}  // namespace retrace::syntax
