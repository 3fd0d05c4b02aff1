// https://tc39.es/ecma262/#sec-class-definitions
//
// A class has two scopes: one for its name, which the heritage sees too, and one for its private names and for what
// its initializers need. All instance fields become one function, and all static fields and blocks another.
#include <string>
#include <unordered_map>

#include "syntax/grammar.h"

namespace retrace::syntax {

using ast::Node;
using ast::PropertyKind;

struct Parser::ClassState {
  ast::Class& node;
  FunctionHeader instance_initializer{.syntax = FunctionSyntax::Initializer, .is_strict = true};
  FunctionHeader static_initializer = instance_initializer;
  bool has_instance_elements = false;
  bool has_static_elements = false;
  uint32_t storage_count = 0;
  std::unordered_map<const Name*, ast::Property> lone_accessors{};
};

Node* Parser::class_declaration() {
  uint32_t start = position();
  ast::Class* value = class_expression();
  if (!value->name) return fail(start, "Class statements require a class name");
  return initialization(value->name, value, start);
}

// `let name = value`
Node* Parser::initialization(Name* name, Node* value, uint32_t start) {
  Variable** first = scopes_.current()->variables_end;
  Node* target = make<ast::Identifier>(Kind::Identifier, start, false, name, declare(name, VariableKind::Let, start));
  mark_initialized(first);
  nodes_.push_back(make<ast::Binary>(Kind::Assign, start, TokenKind::Assign, start, target, value));
  return make<ast::Declaration>(Kind::Declaration, start, false, take(nodes_, nodes_.size() - 1));
}

ast::Class* Parser::class_expression() {
  if (is_too_deep()) fail_too_deep();
  bool was_strict = is_strict();
  function_.header.is_strict = true;
  auto& node = *make<ast::Class>(Kind::Class, position());
  advance();
  node.name_scope = open_scope(ScopeKind::Block, position());
  if (!at(TokenKind::Extends) && !at(TokenKind::LeftBrace)) {
    uint32_t name_start = position();
    node.name = identifier();
    check_binding_name(node.name, name_start);
    node.binding = declare(node.name, VariableKind::Const, name_start);
  }
  if (accept(TokenKind::Extends)) {
    Override cover(cover_error_, {});
    uint32_t start = position();
    node.heritage = suffixes(primary(), start, true);
    report_cover_error();
  }

  node.body_scope = open_scope(ScopeKind::Block, position());
  ClassState state{node};
  size_t base = properties_.size();
  expect(TokenKind::LeftBrace);
  while (before(TokenKind::RightBrace)) {
    if (!accept(TokenKind::Semicolon)) class_element(state);
  }
  node.elements = take(properties_, base);
  node.end = previous_end();
  finish_class(state);
  scopes_.close();
  // At the closing brace: before the class's methods can run, and before any declaration that the class initializes.
  if (node.binding) node.binding->initialized_at = node.end - 1;
  scopes_.close();
  function_.header.is_strict = was_strict;
  return &node;
}

void Parser::class_element(ClassState& state) {
  ast::Property element;
  if (at(TokenKind::Static)) {
    TokenKind next = lexer_.peek().kind;
    element.is_static = next == TokenKind::LeftBrace || next == TokenKind::Star || starts_property_key(next);
    if (element.is_static) advance();
  }
  if (element.is_static && at(TokenKind::LeftBrace)) {
    element.kind = PropertyKind::StaticBlock;
    class_initializer_part(state, element);
    properties_.push_back(element);
    return;
  }

  uint32_t start = position();
  Modifiers modifiers = method_modifiers();
  element.is_private = at(TokenKind::PrivateName);
  if (element.is_private) {
    element.key = private_name();
  } else {
    property_key(element);
  }
  if (element.is_static && is_named(element, "prototype")) {
    fail(start, "Classes may not have a static property named 'prototype'");
  }
  if (modifiers.kind != PropertyKind::Value || at(TokenKind::LeftParen)) {
    if (!element.is_static && is_named(element, "constructor")) return class_constructor(state, modifiers, start);
    element.kind = modifiers.kind == PropertyKind::Value ? PropertyKind::Method : modifiers.kind;
    element.value = method(modifiers, FunctionSyntax::Method, start);
  } else {
    if (is_named(element, "constructor")) fail(start, "Classes may not have a field named 'constructor'");
    element.kind = PropertyKind::Field;
    class_initializer_part(state, element);
    expect_semicolon();
  }

  if (element.is_private) declare_private(state, element);
  bool is_instance_method = element.kind != PropertyKind::Field && !element.is_static;
  if (element.is_private ? is_instance_method : element.kind == PropertyKind::Field && element.is_computed) {
    element.storage = scopes_.declare_hidden(names_.intern('.' + std::to_string(state.storage_count++)));
    state.has_instance_elements |= !element.is_static;
  }
  properties_.push_back(element);
}

void Parser::class_constructor(ClassState& state, Modifiers modifiers, uint32_t start) {
  if (modifiers.kind != PropertyKind::Value)
    fail(start, "Class constructor may not be an accessor, async or a generator");
  if (state.node.constructor) fail(start, "A class may only have one constructor");
  state.node.constructor = function({.start = start, .syntax = constructor_syntax(state.node)});
}

FunctionSyntax Parser::constructor_syntax(const ast::Class& node) {
  return node.heritage ? FunctionSyntax::DerivedConstructor : FunctionSyntax::BaseConstructor;
}

// A field's initializer, if it has one, or a static block.
void Parser::class_initializer_part(ClassState& state, ast::Property& element) {
  (element.is_static ? state.has_static_elements : state.has_instance_elements) = true;
  if (element.kind == PropertyKind::Field && !accept(TokenKind::Assign)) return;
  FunctionHeader& header = element.is_static ? state.static_initializer : state.instance_initializer;
  Override inner(function_, state_for(header));
  function_.await = AwaitIs::Reserved;
  element.scope = open_scope(ScopeKind::Function, position());
  if (element.kind == PropertyKind::Field) {
    function_.await = AwaitIs::Identifier;
    element.value = assignment_with_in();
  } else {
    Override allow(allows_in_, true);
    uint32_t start = position();
    advance();
    element.value = make<ast::Block>(Kind::Block, start, nullptr, statements_to_brace());
  }
  scopes_.close_function(header);
}

void Parser::declare_private(ClassState& state, ast::Property& element) {
  Name* name = element.key->as<ast::Identifier>().name;
  if (name->text() == "#constructor") fail(element.key->start, "Classes may not have a field named '#constructor'");
  bool is_accessor = element.kind == PropertyKind::Getter || element.kind == PropertyKind::Setter;
  if (auto other = state.lone_accessors.find(name); is_accessor && other != state.lone_accessors.end()) {
    element.completes_pair = other->second.kind != element.kind && other->second.is_static == element.is_static;
    state.lone_accessors.erase(other);
    if (element.completes_pair) return;
  }
  if (is_accessor) state.lone_accessors.emplace(name, element);
  declare(name, VariableKind::Hidden, element.key->start)->is_captured = true;
}

void Parser::finish_class(ClassState& state) {
  ast::Class& node = state.node;
  auto synthesize = [&](FunctionHeader header, const ast::FunctionCode& code) {
    header.start = node.start;
    header.end = node.end;
    return make<ast::Function>(Kind::Function, node.start, 0U, header, arena_.make<ast::FunctionCode>(code));
  };
  if (!node.constructor) {
    node.constructor =
        synthesize({.syntax = constructor_syntax(node), .is_strict = true}, {.is_default_constructor = true});
  }
  if (state.has_instance_elements) {
    node.instance_initializer = synthesize(state.instance_initializer, {.initialized_class = &node});
    node.fields = scopes_.declare_hidden(names_.known().fields);
  }
  if (state.has_static_elements) {
    node.static_initializer =
        synthesize(state.static_initializer, {.initialized_class = &node, .initializes_statics = true});
  }
}

}  // namespace retrace::syntax
