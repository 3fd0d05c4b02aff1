// https://tc39.es/ecma262/#sec-ecmascript-language-expressions
#include "syntax/fold.h"
#include "syntax/grammar.h"

namespace retrace::syntax {

using ast::Node;

Node* Parser::expression() {
  uint32_t start = position();
  return sequence_after(assignment(), start);
}

Node* Parser::expression_with_in() {
  Override allow(allows_in_, true);
  return expression();
}

Node* Parser::sequence_after(Node* first, uint32_t start) {
  if (!at(TokenKind::Comma)) return first;
  size_t base = nodes_.size();
  nodes_.push_back(first);
  while (accept(TokenKind::Comma)) nodes_.push_back(assignment());
  return make<ast::List>(Kind::Sequence, start, take(nodes_, base));
}

void Parser::report_cover_error() {
  if (cover_error_.message) fail(cover_error_.position, cover_error_.message);
}

Node* Parser::assignment() {
  Override outer(cover_error_, {});
  Node* node = assignment_or_pattern();
  report_cover_error();
  return node;
}

Node* Parser::assignment_with_in() {
  Override allow(allows_in_, true);
  return assignment();
}

// Whether the expression is this one token, as most arguments and elements are.
inline bool Parser::at_lone_operand() const {
  char next = lexer_.next_character();
  return (next == ',' || next == ')' || next == ']' || next == ';') &&
         (at(TokenKind::Identifier) || at(TokenKind::Number) || at(TokenKind::String));
}

// Leaves a cover error pending if the result is a literal that may yet become a pattern.
Node* Parser::assignment_or_pattern() {
  if (is_too_deep()) return fail_too_deep();
  uint32_t start = position();
  if (at_summarized_function()) return skip_function();
  if (at_lone_operand()) return primary();
  if (at(TokenKind::Yield) && function_.yield_is_operator) return yield_expression();
  if (at(TokenKind::Async)) {
    Token next = lexer_.peek();
    if (is_identifier(next.kind) && !next.newline_before) return arrow_function();
  }
  if (!known_arrows_.empty() && known_arrows_.contains(start)) return arrow_function();

  size_t use_count = scopes_.use_count();
  uint32_t summary_count = summary_count_;
  CoverError outer = std::exchange(cover_error_, {});
  Node* node = conditional();
  if (at(TokenKind::Arrow)) {
    if (summary_count_ != summary_count) known_arrows_.insert(start);
    summary_count_ = summary_count;
    scopes_.forget_uses(use_count);
    cover_error_ = outer;
    lexer_.seek(start);
    return arrow_function();
  }
  if (!node->is_pattern()) report_cover_error();
  if (at(TokenKind::Assign) || at(TokenKind::CompoundAssign)) node = finish_assignment(node, start);
  if (outer.message) cover_error_ = outer;
  return node;
}

Node* Parser::finish_assignment(Node* target, uint32_t start) {
  TokenKind operation = at(TokenKind::Assign) ? TokenKind::Assign : token().operation;
  if (operation == TokenKind::Assign && target->is_pattern()) {
    convert_to_pattern(target);
    cover_error_ = {};
  } else {
    check_simple_target(target, "Invalid left-hand side in assignment", !is_logical(operation));
  }
  uint32_t operator_position = position();
  advance();
  Node* value = assignment();
  return make<ast::Binary>(Kind::Assign, start, operation, operator_position, target, value);
}

Node* Parser::yield_expression() {
  uint32_t start = position();
  if (function_.in_parameters) return fail(start, "Yield expression not allowed in formal parameter");
  advance();
  if (!token().newline_before && accept(TokenKind::Star))
    return make<ast::Wrapper>(Kind::YieldStar, start, assignment());
  bool has_operand = !at_statement_end() && !at(TokenKind::RightParen) && !at(TokenKind::RightBracket) &&
                     !at(TokenKind::Comma) && !at(TokenKind::Colon) && !at(TokenKind::In);
  return make<ast::Wrapper>(Kind::Yield, start, has_operand ? assignment() : nullptr);
}

inline Node* Parser::conditional() {
  uint32_t start = position();
  Node* test = binary(1);
  if (!accept(TokenKind::Question)) return test;
  Node* then = assignment_with_in();
  expect(TokenKind::Colon);
  return make<ast::Conditional>(Kind::Conditional, start, test, then, assignment());
}

Node* Parser::binary(int lowest_precedence) {
  uint32_t start = position();
  Node* left = at(TokenKind::PrivateName) ? private_in(lowest_precedence) : unary();
  for (;;) {
    TokenKind operation = token().kind;
    int level = precedence(operation);
    if (level < lowest_precedence || (operation == TokenKind::In && !allows_in_)) return left;
    if (is_logical(operation)) {
      left = logical(left, start);
      continue;
    }
    if (is_too_deep()) return fail_too_deep();
    uint32_t operator_position = position();
    advance();
    Node* right = binary(operation == TokenKind::Power ? level : level + 1);
    if (left->is(Kind::Number) && right->is(Kind::Number)) {
      if (auto folded = fold_binary(operation, left->as<ast::Number>().value, right->as<ast::Number>().value)) {
        left = make_number(*folded, start);
        continue;
      }
    }
    left = make<ast::Binary>(Kind::Binary, start, operation, operator_position, left, right);
  }
}

Node* Parser::private_in(int lowest_precedence) {
  int level = precedence(TokenKind::In);
  if (level < lowest_precedence || !allows_in_ || lexer_.peek().kind != TokenKind::In) return unexpected();
  uint32_t start = position();
  Node* name = private_name();
  uint32_t operator_position = position();
  advance();
  return make<ast::Binary>(Kind::PrivateIn, start, TokenKind::In, operator_position, name, binary(level + 1));
}

Node* Parser::logical(Node* first, uint32_t start) {
  TokenKind operation = token().kind;
  bool is_coalesce = operation == TokenKind::Coalesce;
  size_t base = nodes_.size();
  nodes_.push_back(first);
  while (accept(operation)) nodes_.push_back(binary(precedence(is_coalesce ? TokenKind::And : operation) + 1));
  // `??` does not mix with `&&` or `||` without parentheses.
  if (is_logical(token().kind) && (is_coalesce || at(TokenKind::Coalesce))) unexpected();
  return make<ast::Logical>(Kind::Logical, start, operation, take(nodes_, base));
}

Node* Parser::unary() {
  uint32_t start = position();
  switch (token().kind) {
    case TokenKind::Await:
      if (function_.await != AwaitIs::Operator) break;
      [[fallthrough]];
    case TokenKind::Not:
    case TokenKind::BitNot:
    case TokenKind::Plus:
    case TokenKind::Minus:
    case TokenKind::Typeof:
    case TokenKind::Void:
    case TokenKind::Delete:
    case TokenKind::Increment:
    case TokenKind::Decrement:
      return prefix_operation();
    default:
      break;
  }
  Node* node = suffixes(primary(), start, true);
  TokenKind operation = token().kind;
  if ((operation != TokenKind::Increment && operation != TokenKind::Decrement) || token().newline_before) return node;
  check_simple_target(node, "Invalid left-hand side expression in postfix operation", true);
  advance();
  return make<ast::Unary>(Kind::Update, start, operation, true, node);
}

Node* Parser::prefix_operation() {
  if (is_too_deep()) return fail_too_deep();
  uint32_t start = position();
  TokenKind operation = token().kind;
  if (operation == TokenKind::Await) note_await(start);
  advance();
  if (operation == TokenKind::Not) eager_function_start_ = position();
  Node* operand = unary();
  if (operation == TokenKind::Increment || operation == TokenKind::Decrement) {
    check_simple_target(operand, "Invalid left-hand side expression in prefix operation", true);
    return make<ast::Unary>(Kind::Update, start, operation, false, operand);
  }
  if (at(TokenKind::Power)) return fail(start, "A unary operator before '**' needs parentheses");
  if (operation == TokenKind::Await) return make<ast::Wrapper>(Kind::Await, start, operand);
  if (operation == TokenKind::Delete) {
    const Node* target = operand->is(Kind::OptionalChain) ? operand->as<ast::Wrapper>().operand : operand;
    if (target->is(Kind::PrivateMember)) return fail(start, "Private fields can not be deleted");
    if (target->is(Kind::Identifier) && is_strict()) {
      return fail(start, "Delete of an unqualified identifier in strict mode");
    }
  }
  if (operand->is(Kind::Number)) {
    if (auto folded = fold_unary(operation, operand->as<ast::Number>().value)) return make_number(*folded, start);
  }
  return make<ast::Unary>(Kind::Unary, start, operation, false, operand);
}

void Parser::note_await(uint32_t where) {
  if (function_.in_parameters) fail(where, "Await expression not allowed in formal parameter");
  if (is_top_level(function_.header.syntax)) function_.header.is_async = true;
}

Node* Parser::suffixes(Node* node, uint32_t start, bool allows_calls) {
  bool is_chain = false;
  for (;;) {
    switch (token().kind) {
      case TokenKind::Dot:
        advance();
        node = member(node, start, false);
        continue;
      case TokenKind::LeftBracket:
        node = index(node, start, false);
        continue;
      case TokenKind::LeftParen:
        if (!allows_calls) return node;
        node = call(node, start, previous_end(), false);
        continue;
      case TokenKind::QuestionDot: {
        if (!allows_calls) return fail(position(), "Invalid optional chain from new expression");
        is_chain = true;
        uint32_t end = previous_end();
        advance();
        if (at(TokenKind::LeftParen)) {
          node = call(node, start, end, true);
        } else {
          node = at(TokenKind::LeftBracket) ? index(node, start, true) : member(node, start, true);
        }
        continue;
      }
      case TokenKind::TemplatePart:
      case TokenKind::TemplateEnd:
        if (is_chain) return fail(position(), "Invalid tagged template on optional chain");
        node = tagged_template(node, start);
        continue;
      default:
        return is_chain ? make<ast::Wrapper>(Kind::OptionalChain, start, node) : node;
    }
  }
}

Node* Parser::member(Node* object, uint32_t start, bool is_optional) {
  if (!at(TokenKind::PrivateName))
    return make<ast::Member>(Kind::Member, start, is_optional, object, identifier_name());
  return make<ast::Index>(Kind::PrivateMember, start, is_optional, object, private_name());
}

Node* Parser::index(Node* object, uint32_t start, bool is_optional) {
  advance();
  Node* key = expression_with_in();
  expect(TokenKind::RightBracket);
  return make<ast::Index>(Kind::Index, start, is_optional, object, key);
}

Node* Parser::call(Node* callee, uint32_t start, uint32_t callee_end, bool is_optional) {
  TokenKind word = callee->is(Kind::Identifier) ? callee->as<ast::Identifier>().name->word : TokenKind::End;
  bool is_eval = word == TokenKind::Eval && !is_optional;
  Permissions permissions = function_.header.permissions;
  if (is_eval) scopes_.use_eval(start, is_strict(), permissions);
  ast::NodeList list = arguments(word == TokenKind::Async);
  return make<ast::Call>(Kind::Call, start, is_optional, is_eval, is_strict(), permissions, start, callee_end, callee,
                         list);
}

ast::NodeList Parser::arguments(bool may_be_parameters) {
  Override allow(allows_in_, true);
  size_t base = nodes_.size();
  advance();
  while (before(TokenKind::RightParen)) {
    uint32_t start = position();
    bool is_spread = accept(TokenKind::Ellipsis);
    Node* argument = may_be_parameters ? assignment_or_pattern() : assignment();
    nodes_.push_back(is_spread ? make<ast::Wrapper>(Kind::Spread, start, argument) : argument);
    if (!at(TokenKind::RightParen) && !accept(TokenKind::Comma)) fail(position(), "missing ) after argument list");
  }
  return take(nodes_, base);
}

ast::Identifier* Parser::private_name() {
  uint32_t start = position();
  Name* name = token().name;
  advance();
  return make_use(name, start);
}

Node* Parser::identifier_reference(Name* name, uint32_t start) {
  if (is_restricted(name->word)) {
    check_identifier(name, start);
    if (name->word == TokenKind::Arguments && !function_.header.permissions.arguments) {
      return fail(start, "'arguments' is not allowed in class field initializer or static initialization block");
    }
  }
  return make_use(name, start);
}

Node* Parser::primary() {
  uint32_t start = position();
  switch (token().kind) {
    case TokenKind::This:
      advance();
      return make_use(names_.known().this_value, start, Kind::Implicit);
    case TokenKind::LeftParen:
      return parenthesized();
    case TokenKind::LeftBracket:
      return array_literal();
    case TokenKind::LeftBrace:
      return object_literal();
    case TokenKind::Function:
      return function_expression(start == eager_function_start_);
    case TokenKind::Class:
      return class_expression();
    case TokenKind::New:
      return new_expression();
    case TokenKind::Super:
      return super_expression();
    case TokenKind::Import:
      return import_expression();
    case TokenKind::Async:
      if (at_async_function()) return function_expression(start == eager_function_start_);
      [[fallthrough]];
    default:
      if (!is_identifier(token().kind)) return literal();
      Name* name = token().name;
      advance();
      return identifier_reference(name, start);
  }
}

Node* Parser::parenthesized() {
  Override allow(allows_in_, true);
  advance();
  uint32_t start = eager_function_start_ = position();
  size_t base = nodes_.size();
  CoverError only_parameters;
  do {
    if (at(TokenKind::RightParen)) {
      only_parameters = {"Unexpected token ')'", position()};
      break;
    }
    if (at(TokenKind::Ellipsis)) {
      only_parameters = {"Unexpected token '...'", position()};
      advance();
    }
    nodes_.push_back(assignment_or_pattern());
  } while (accept(TokenKind::Comma));
  Node* node = nodes_.size() == base + 1 ? nodes_.back() : make<ast::List>(Kind::Sequence, start, take(nodes_, base));
  nodes_.resize(base);
  expect(TokenKind::RightParen);
  if (only_parameters.message) cover_error_ = only_parameters;
  node->is_parenthesized = true;
  return node;
}

Node* Parser::new_expression() {
  if (is_too_deep()) return fail_too_deep();
  uint32_t start = position();
  advance();
  if (accept(TokenKind::Dot)) {
    expect(TokenKind::Target);
    if (!function_.header.permissions.new_target) return fail(start, "new.target expression is not allowed here");
    return make_use(names_.known().new_target, start, Kind::Implicit);
  }
  uint32_t callee_start = position();
  Node* callee = primary();
  if ((callee->is(Kind::ImportCall) || callee->is(Kind::SuperCall)) && !callee->is_parenthesized) {
    return fail(callee_start, "Cannot use new with %", callee->is(Kind::ImportCall) ? "import" : "super");
  }
  callee = suffixes(callee, callee_start, false);
  uint32_t callee_end = previous_end();
  ast::NodeList list = at(TokenKind::LeftParen) ? arguments() : ast::NodeList();
  return make<ast::Call>(Kind::New, start, false, false, false, Permissions(), callee_start, callee_end, callee, list);
}

Node* Parser::super_expression() {
  const NameTable::Known& known = names_.known();
  Permissions permissions = function_.header.permissions;
  uint32_t start = position();
  advance();
  ast::Identifier* this_value = make_use(known.this_value, start, Kind::Implicit);
  if (at(TokenKind::LeftParen) && permissions.super_call) {
    ast::Identifier* new_target = make_use(known.new_target, start, Kind::Implicit);
    ast::Identifier* callee = make_use(known.callee, start, Kind::Implicit);
    return make<ast::SuperCall>(Kind::SuperCall, start, this_value, new_target, callee, arguments());
  }
  if (!permissions.super_property || (!at(TokenKind::Dot) && !at(TokenKind::LeftBracket))) {
    return fail(start, "'super' keyword unexpected here");
  }
  scopes_.use_from_inside(known.home, start);
  if (accept(TokenKind::Dot)) {
    uint32_t key_start = position();
    Node* key = make_string(identifier_name()->text(), key_start);
    return make<ast::Index>(Kind::SuperMember, start, false, this_value, key);
  }
  Node* node = index(this_value, start, false);
  node->kind = Kind::SuperMember;
  return node;
}

Node* Parser::import_expression() {
  uint32_t start = position();
  advance();
  if (accept(TokenKind::Dot)) {
    expect(TokenKind::Meta);
    if (!summary_.is_module) return fail(start, "Cannot use 'import.meta' outside a module");
    return make(Kind::ImportMeta, start);
  }
  if (!at(TokenKind::LeftParen) && !summary_.is_module) {
    return fail(start, "Cannot use import statement outside a module");
  }
  expect(TokenKind::LeftParen);
  Node* specifier = assignment_with_in();
  Node* options = nullptr;
  if (accept(TokenKind::Comma) && !at(TokenKind::RightParen)) {
    options = assignment_with_in();
    accept(TokenKind::Comma);
  }
  expect(TokenKind::RightParen);
  return make<ast::Binary>(Kind::ImportCall, start, TokenKind::Import, start, specifier, options);
}

}  // namespace retrace::syntax
