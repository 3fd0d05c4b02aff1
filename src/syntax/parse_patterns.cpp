// The targets of assignments and declarations.
#include "syntax/grammar.h"

namespace retrace::syntax {

using ast::Node;
using ast::PropertyKind;

namespace {

constexpr const char* kInvalidTarget = "Invalid destructuring assignment target";
constexpr const char* kRestNotLast = "Rest element must be last element";

bool is_tagged_template(const ast::Call& call) {
  return !call.arguments.empty() && call.arguments[0]->is(ast::Kind::TemplateObject);
}

}  // namespace

void Parser::check_simple_target(Node* target, const char* message, bool allows_call) {
  switch (target->kind) {
    case Kind::Identifier:
      check_binding_name(target->as<ast::Identifier>().name, target->start);
      target->as<ast::Identifier>().is_assigned = true;
      return;
    case Kind::Member:
    case Kind::Index:
    case Kind::PrivateMember:
    case Kind::SuperMember:
      return;
    case Kind::Call:
      // https://tc39.es/ecma262/#sec-runtime-errors-for-function-call-assignment-targets
      if (allows_call && !is_strict() && !is_tagged_template(target->as<ast::Call>())) return;
      [[fallthrough]];
    default:
      fail(target->start, message);
  }
}

// Checks that an expression can be read as a pattern or a target in one, and marks the variables that it assigns.
void Parser::convert_to_pattern(Node* node) {
  if (!node->is_pattern()) return check_simple_target(node, kInvalidTarget, false);
  if (node->is(Kind::Array)) {
    const auto& array = node->as<ast::List>();
    for (Node* element : array.items) {
      if (element->is(Kind::Spread)) {
        if (element != array.items.back() || array.has_trailing_comma) fail(element->start, kRestNotLast);
        convert_to_pattern(element->as<ast::Wrapper>().operand);
      } else if (!element->is(Kind::Hole)) {
        convert_element(element);
      }
    }
    return;
  }
  const auto& object = node->as<ast::Object>();
  for (const ast::Property& property : object.properties) {
    if (property.kind == PropertyKind::Spread) {
      if (&property != &object.properties.back() || object.has_trailing_comma)
        fail(property.value->start, kRestNotLast);
      check_simple_target(property.value, kInvalidTarget, false);
    } else {
      convert_element(property.value);
    }
  }
}

void Parser::convert_element(Node* node) {
  if (!node->is(Kind::Assign) || node->is_parenthesized) return convert_to_pattern(node);
  // Its target was checked when its `=` was read.
  const auto& assignment = node->as<ast::Binary>();
  if (assignment.operation != TokenKind::Assign || assignment.left->is(Kind::Call)) fail(node->start, kInvalidTarget);
}

Node* Parser::binding_identifier(Name* name, uint32_t start, VariableKind kind) {
  check_binding_name(name, start);
  if (name->word == TokenKind::Let && kind >= VariableKind::Let && scopes_.current()->kind != ScopeKind::Catch) {
    return fail(start, "let is disallowed as a lexically bound name");
  }
  Variable* variable = declare(name, kind, start);
  if (kind != VariableKind::Var) return make<ast::Identifier>(Kind::Identifier, start, false, name, variable);
  // A `var` is assigned like any name, which a `with` or a `catch` may intercept.
  ast::Identifier* node = make_use(name, start);
  node->is_assigned = true;
  return node;
}

Node* Parser::binding_target(VariableKind kind) {
  if (is_too_deep()) return fail_too_deep();
  if (at(TokenKind::LeftBracket)) return array_binding(kind);
  if (at(TokenKind::LeftBrace)) return object_binding(kind);
  uint32_t start = position();
  return binding_identifier(identifier(), start, kind);
}

Node* Parser::binding_element(VariableKind kind) { return with_default(binding_target(kind)); }

Node* Parser::with_default(Node* target) {
  uint32_t operator_position = position();
  if (!accept(TokenKind::Assign)) return target;
  function_.has_parameter_expressions |= function_.in_parameters;
  Node* value = assignment_with_in();
  return make<ast::Binary>(Kind::Assign, target->start, TokenKind::Assign, operator_position, target, value);
}

Node* Parser::array_binding(VariableKind kind) {
  uint32_t start = position();
  size_t base = nodes_.size();
  advance();
  while (before(TokenKind::RightBracket)) {
    uint32_t element_start = position();
    if (at(TokenKind::Comma)) {
      nodes_.push_back(make(Kind::Hole, element_start));
    } else if (accept(TokenKind::Ellipsis)) {
      nodes_.push_back(make<ast::Wrapper>(Kind::Spread, element_start, binding_target(kind)));
      if (!at(TokenKind::RightBracket)) fail(element_start, kRestNotLast);
    } else {
      nodes_.push_back(binding_element(kind));
    }
    if (!at(TokenKind::RightBracket)) expect(TokenKind::Comma);
  }
  return make<ast::List>(Kind::Array, start, take(nodes_, base));
}

Node* Parser::object_binding(VariableKind kind) {
  uint32_t start = position();
  size_t base = properties_.size();
  advance();
  while (before(TokenKind::RightBrace)) {
    ast::Property property;
    if (accept(TokenKind::Ellipsis)) {
      uint32_t name_start = position();
      property = {.kind = PropertyKind::Spread, .value = binding_identifier(identifier(), name_start, kind)};
      if (!at(TokenKind::RightBrace)) fail(name_start, kRestNotLast);
    } else {
      Name* name = is_identifier(token().kind) ? token().name : nullptr;
      property_key(property);
      function_.has_parameter_expressions |= function_.in_parameters && property.is_computed;
      if (name && !at(TokenKind::Colon)) {
        check_identifier(name, property.key->start);
        property.value = with_default(binding_identifier(name, property.key->start, kind));
      } else {
        expect(TokenKind::Colon);
        property.value = binding_element(kind);
      }
    }
    properties_.push_back(property);
    if (!at(TokenKind::RightBrace)) expect(TokenKind::Comma);
  }
  return make<ast::Object>(Kind::Object, start, take(properties_, base), false);
}

// The variables of the current scope from `first` on have their values once the last token has run.
void Parser::mark_initialized(Variable** first) {
  for (Variable* variable = *first; variable; variable = variable->next) {
    variable->initialized_at = previous_end();
    // A later case is reached without passing the declaration.
    if (scopes_.current()->kind == ScopeKind::Switch) region_variables_.push_back(variable);
  }
}

}  // namespace retrace::syntax
