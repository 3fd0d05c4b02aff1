// Literals of every kind, and the property syntax that object literals share with classes and patterns.
#include <algorithm>
#include <string>

#include "regexp/regexp.h"
#include "syntax/characters.h"
#include "syntax/grammar.h"
#include "syntax/wtf8.h"

namespace retrace::syntax {

using ast::Node;
using ast::PropertyKind;

namespace {

Node* as_constant(Node* node, bool is_constant = true) {
  node->is_constant = is_constant;
  return node;
}

bool is_constant_property(const ast::Property& property) {
  if (property.kind != PropertyKind::Value || !property.value->is_constant) return false;
  if (!property.key->is(ast::Kind::String)) return false;
  std::string_view key = property.key->as<ast::String>().text;
  return key.empty() || !is_digit(key[0]);  // Literal data has no array indices for keys.
}

}  // namespace

Node* Parser::make_number(double value, uint32_t start) {
  return as_constant(make<ast::Number>(Kind::Number, start, value));
}

Node* Parser::make_string(std::string_view text, uint32_t start) {
  return as_constant(make<ast::String>(Kind::String, start, text));
}

Node* Parser::literal() {
  uint32_t start = position();
  TokenKind kind = token().kind;
  std::string_view text = token().text;
  double number = token().number;
  switch (kind) {
    case TokenKind::Number:
    case TokenKind::String:
      if (token().objection && is_strict()) return fail(start, token().objection);
      advance();
      return kind == TokenKind::Number ? make_number(number, start) : make_string(text, start);
    case TokenKind::BigInt:
      advance();
      return make<ast::String>(Kind::BigInt, start, text);
    case TokenKind::Null:
      advance();
      return as_constant(make(Kind::Null, start));
    case TokenKind::True:
    case TokenKind::False:
      advance();
      return as_constant(make(kind == TokenKind::True ? Kind::True : Kind::False, start));
    case TokenKind::TemplatePart:
    case TokenKind::TemplateEnd:
      return template_literal();
    case TokenKind::Slash:
      return regexp_literal();
    case TokenKind::CompoundAssign:
      return token().operation == TokenKind::Slash ? regexp_literal() : unexpected();
    default:
      return unexpected();
  }
}

Node* Parser::regexp_literal() {
  uint32_t start = position();
  lexer_.rescan_as_regexp();
  if (has_failed()) return unexpected();
  std::string_view pattern = token().text;
  std::string_view flags = lexer_.slice(start + pattern.size() + 2, token().end);
  if (!is_parsing_again_) {
    if (std::optional<std::string_view> problem = regexp::check_syntax(to_utf16(pattern), flags, stack_limit_)) {
      std::string detail = std::string(lexer_.slice(start, token().end)).append(": ").append(*problem);
      return fail(start, "Invalid regular expression: %", detail);
    }
  }
  advance();
  return make<ast::RegExp>(Kind::RegExp, start, pattern, flags);
}

// Reads a substitution, and stops at the piece of template after it. False if the template has ended instead.
bool Parser::resume_template() {
  bool has_substitution = at(TokenKind::TemplatePart);
  advance();
  if (!has_substitution) return false;
  nodes_.push_back(expression_with_in());
  if (at(TokenKind::RightBrace)) {
    lexer_.rescan_as_template();
  } else {
    unexpected();
  }
  return !has_failed();
}

Node* Parser::template_literal() {
  uint32_t start = position();
  size_t base = nodes_.size();
  do {
    if (token().objection) fail(position(), token().objection);
    nodes_.push_back(make_string(token().text, position()));
  } while (resume_template());
  return make<ast::List>(Kind::Template, start, take(nodes_, base));
}

// A call whose first argument is the template object.
Node* Parser::tagged_template(Node* tag, uint32_t start) {
  size_t base = nodes_.size();
  uint32_t tag_end = previous_end();
  nodes_.push_back(nullptr);
  std::vector<Node*> cooked;
  std::vector<Node*> raw;
  do {
    // In literal data, Empty is undefined.
    cooked.push_back(token().objection ? make(Kind::Empty, position()) : make_string(token().text, position()));
    raw.push_back(make_string(lexer_.raw_template_text(), position()));
  } while (resume_template());
  size_t pair = nodes_.size();
  nodes_.push_back(make<ast::List>(Kind::Array, start, take(cooked, 0)));
  nodes_.push_back(make<ast::List>(Kind::Array, start, take(raw, 0)));
  nodes_[base] =
      make<ast::Wrapper>(Kind::TemplateObject, start, make<ast::List>(Kind::Array, start, take(nodes_, pair)));
  return make<ast::Call>(Kind::Call, start, false, false, false, Permissions(), start, tag_end, tag,
                         take(nodes_, base));
}

Node* Parser::array_literal() {
  Override allow(allows_in_, true);
  uint32_t start = position();
  if (lexer_.read_integer_array(integers_)) {
    return as_constant(make<ast::IntegerArray>(Kind::IntegerArray, start, take(integers_, 0)));
  }
  size_t base = nodes_.size();
  bool is_constant = true;
  bool has_trailing_comma = false;
  advance();
  while (before(TokenKind::RightBracket)) {
    uint32_t element_start = position();
    Node* element = nullptr;
    if (at(TokenKind::Comma)) {
      element = as_constant(make(Kind::Hole, element_start));
    } else if (accept(TokenKind::Ellipsis)) {
      element = make<ast::Wrapper>(Kind::Spread, element_start, assignment_or_pattern());
    } else {
      element = assignment_or_pattern();
    }
    is_constant &= element->is_constant;
    nodes_.push_back(element);
    has_trailing_comma = !at(TokenKind::RightBracket);
    if (has_trailing_comma) expect(TokenKind::Comma);
  }
  return as_constant(make<ast::List>(Kind::Array, start, take(nodes_, base), has_trailing_comma), is_constant);
}

Node* Parser::object_literal() {
  Override allow(allows_in_, true);
  uint32_t start = position();
  size_t base = properties_.size();
  bool is_constant = true;
  bool has_prototype = false;
  bool has_trailing_comma = false;
  advance();
  while (before(TokenKind::RightBrace)) {
    ast::Property property = object_property();
    if (property.kind == PropertyKind::Prototype && std::exchange(has_prototype, true) && !cover_error_.message) {
      cover_error_ = {"Duplicate __proto__ fields are not allowed in object literals", property.key->start};
    }
    is_constant = is_constant && is_constant_property(property);
    properties_.push_back(property);
    has_trailing_comma = !at(TokenKind::RightBrace);
    if (has_trailing_comma) expect(TokenKind::Comma);
  }
  return as_constant(make<ast::Object>(Kind::Object, start, take(properties_, base), has_trailing_comma), is_constant);
}

ast::Property Parser::object_property() {
  uint32_t start = position();
  if (accept(TokenKind::Ellipsis)) return {.kind = PropertyKind::Spread, .value = assignment_or_pattern()};
  Modifiers modifiers = method_modifiers();
  Name* name = is_identifier(token().kind) ? token().name : nullptr;
  ast::Property property;
  property_key(property);
  if (modifiers.kind != PropertyKind::Value || at(TokenKind::LeftParen)) {
    property.kind = modifiers.kind == PropertyKind::Value ? PropertyKind::Method : modifiers.kind;
    property.value = method(modifiers, FunctionSyntax::Method, start);
  } else if (accept(TokenKind::Colon)) {
    if (is_named(property, "__proto__")) property.kind = PropertyKind::Prototype;
    property.value = assignment_or_pattern();
  } else if (name) {
    property.kind = PropertyKind::Shorthand;
    property.value = identifier_reference(name, start);
    if (at(TokenKind::Assign)) {
      if (!cover_error_.message) cover_error_ = {"Invalid shorthand property initializer", position()};
      check_simple_target(property.value, "Invalid destructuring assignment target", false);
      property.value = with_default(property.value);
    }
  } else {
    property.value = unexpected();
  }
  return property;
}

bool Parser::is_named(const ast::Property& property, std::string_view name) {
  return !property.is_computed && property.key->is(Kind::String) && property.key->as<ast::String>().text == name;
}

bool Parser::starts_property_key(TokenKind kind) {
  return is_identifier_name(kind) || kind == TokenKind::String || kind == TokenKind::Number ||
         kind == TokenKind::BigInt || kind == TokenKind::LeftBracket || kind == TokenKind::PrivateName;
}

Parser::Modifiers Parser::method_modifiers() {
  Modifiers modifiers;
  if (at(TokenKind::Get) || at(TokenKind::Set)) {
    if (starts_property_key(lexer_.peek().kind)) {
      modifiers.kind = at(TokenKind::Get) ? PropertyKind::Getter : PropertyKind::Setter;
      advance();
    }
    return modifiers;
  }
  if (at(TokenKind::Async)) {
    Token next = lexer_.peek();
    modifiers.is_async = !next.newline_before && (next.kind == TokenKind::Star || starts_property_key(next.kind));
    if (modifiers.is_async) advance();
  }
  modifiers.is_generator = accept(TokenKind::Star);
  if (modifiers.is_async || modifiers.is_generator) modifiers.kind = PropertyKind::Method;
  return modifiers;
}

void Parser::property_key(ast::Property& property) {
  uint32_t start = position();
  if (accept(TokenKind::LeftBracket)) {
    property.is_computed = true;
    property.key = assignment_with_in();
    expect(TokenKind::RightBracket);
  } else if (at(TokenKind::String) || at(TokenKind::Number) || at(TokenKind::BigInt)) {
    property.key = literal();
  } else {
    property.key = make_string(identifier_name()->text(), start);
  }
}

Node* Parser::method(Modifiers modifiers, FunctionSyntax syntax, uint32_t start) {
  if (modifiers.kind == PropertyKind::Getter) syntax = FunctionSyntax::Getter;
  if (modifiers.kind == PropertyKind::Setter) syntax = FunctionSyntax::Setter;
  return function(
      {.start = start, .syntax = syntax, .is_async = modifiers.is_async, .is_generator = modifiers.is_generator});
}

}  // namespace retrace::syntax
