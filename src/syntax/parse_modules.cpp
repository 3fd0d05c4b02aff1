// https://tc39.es/ecma262/#sec-modules
#include <algorithm>

#include "syntax/grammar.h"
#include "syntax/wtf8.h"

namespace retrace::syntax {

using ast::Node;

void Parser::module_items() {
  while (!at(TokenKind::End)) {
    if (at(TokenKind::Export)) {
      if (Node* node = export_declaration()) nodes_.push_back(node);
      continue;
    }
    TokenKind after_import = at(TokenKind::Import) ? lexer_.peek().kind : TokenKind::Dot;
    if (after_import == TokenKind::Dot || after_import == TokenKind::LeftParen) {
      nodes_.push_back(statement_list_item());
    } else {
      import_declaration();
    }
  }
}

Name* Parser::module_export_name() {
  if (!at(TokenKind::String)) return identifier_name();
  Name* name = names_.intern(token().text);
  if (has_lone_surrogate(name->text())) fail(position(), "Invalid module export name: contains unpaired surrogate");
  literal();
  return name;
}

// A specifier with its attributes, to the end of the declaration.
uint32_t Parser::module_request() {
  auto string = [this] {
    std::string_view text = token().text;
    if (!at(TokenKind::String)) unexpected();
    literal();
    return text;
  };
  uint32_t specifier_start = position();
  ModuleSyntax::Request request{string(), {}, specifier_start};
  if (accept(TokenKind::With)) {
    expect(TokenKind::LeftBrace);
    while (before(TokenKind::RightBrace)) {
      uint32_t start = position();
      std::string_view key = at(TokenKind::String) ? string() : identifier_name()->text();
      for (const auto& attribute : request.attributes) {
        if (attribute.first == key) fail(start, "Import attributes have a duplicate key '%'", key);
      }
      expect(TokenKind::Colon);
      request.attributes.emplace_back(key, string());
      if (!at(TokenKind::RightBrace)) expect(TokenKind::Comma);
    }
    std::sort(request.attributes.begin(), request.attributes.end());
  }
  expect_semicolon();
  auto [first, last] = request_indices_.equal_range(request.specifier);
  auto same = std::find_if(first, last, [&](const auto& entry) { return module_.requests[entry.second] == request; });
  if (same != last) return same->second;
  auto index = static_cast<uint32_t>(module_.requests.size());
  request_indices_.emplace(request.specifier, index);
  module_.requests.push_back(std::move(request));
  return index;
}

void Parser::import_binding(Name* imported, uint32_t start) {
  uint32_t name_start = position();
  Name* local = identifier();
  check_binding_name(local, name_start);
  Variable* variable = declare(local, VariableKind::Import, name_start);
  variable->is_captured = true;
  module_.imports.push_back({0, imported, variable, start});
}

void Parser::import_declaration() {
  advance();
  size_t first = module_.imports.size();
  if (!at(TokenKind::String)) {
    bool has_default = is_identifier(token().kind);
    if (has_default) import_binding(names_.intern("default"), position());
    if (!has_default || accept(TokenKind::Comma)) import_list();
    expect(TokenKind::From);
  }
  uint32_t request = module_request();
  for (ModuleSyntax::Import& entry : std::span(module_.imports).subspan(first)) entry.request = request;
}

void Parser::import_list() {
  if (accept(TokenKind::Star)) {
    expect(TokenKind::As);
    return import_binding(nullptr, position());
  }
  expect(TokenKind::LeftBrace);
  while (before(TokenKind::RightBrace)) {
    uint32_t start = position();
    Name* imported = token().name;
    if (lexer_.peek().kind == TokenKind::As) {
      imported = module_export_name();
      advance();
    }
    import_binding(imported, start);
    if (!at(TokenKind::RightBrace)) expect(TokenKind::Comma);
  }
}

void Parser::claim_export_name(Name* name, uint32_t where) {
  if (!export_names_.insert(name).second) fail(where, "Duplicate export of '%'", name->text());
}

void Parser::export_local(Name* exported, Name* local, uint32_t where) {
  claim_export_name(exported, where);
  module_.local_exports.push_back({exported, make_use(local, where)});
}

void Parser::export_bound_names(const Node* node) {
  switch (node->kind) {
    case Kind::Identifier:
      return export_local(node->as<ast::Identifier>().name, node->as<ast::Identifier>().name, node->start);
    case Kind::FunctionDeclaration: {
      Name* name = node->as<ast::FunctionDeclaration>().variable->name;
      return export_local(name, name, node->start);
    }
    case Kind::Declaration:
      for (const Node* declarator : node->as<ast::Declaration>().declarators) export_bound_names(declarator);
      return;
    case Kind::Array:
      for (const Node* element : node->as<ast::List>().items) export_bound_names(element);
      return;
    case Kind::Object:
      for (const ast::Property& property : node->as<ast::Object>().properties) export_bound_names(property.value);
      return;
    case Kind::Assign:
      return export_bound_names(node->as<ast::Binary>().left);
    case Kind::Spread:
      return export_bound_names(node->as<ast::Wrapper>().operand);
    default:
      return;
  }
}

// Null if there is nothing to run.
Node* Parser::export_declaration() {
  uint32_t start = position();
  advance();
  if (accept(TokenKind::Default)) return export_default(start);
  if (at(TokenKind::LeftBrace)) {
    export_list();
    return nullptr;
  }
  if (accept(TokenKind::Star)) {
    Name* name = accept(TokenKind::As) ? module_export_name() : nullptr;
    expect(TokenKind::From);
    uint32_t request = module_request();
    if (name) {
      claim_export_name(name, start);
      module_.indirect_exports.push_back({name, request, nullptr, start});
    } else {
      module_.star_exports.push_back(request);
    }
    return nullptr;
  }
  bool is_declaration = at(TokenKind::Var) || at(TokenKind::Let) || at(TokenKind::Const) || at(TokenKind::Class) ||
                        at(TokenKind::Function) || at_async_function();
  Node* node = is_declaration ? statement_list_item() : unexpected();
  export_bound_names(node);
  return node;
}

Node* Parser::export_default(uint32_t start) {
  Name* local = names_.known().default_export;
  Node* node = nullptr;
  if (at(TokenKind::Function) || at_async_function()) {
    node = function_declaration(true);
    local = node->as<ast::FunctionDeclaration>().variable->name;
  } else if (at(TokenKind::Class)) {
    ast::Class* value = class_expression();
    if (value->name) local = value->name;
    node = initialization(local, value, start);
  } else {
    node = initialization(local, assignment(), start);
    expect_semicolon();
  }
  export_local(names_.intern("default"), local, start);
  return node;
}

void Parser::export_list() {
  std::vector<ModuleSyntax::IndirectExport> entries;
  uint32_t not_a_binding = kNoPosition;
  advance();
  while (before(TokenKind::RightBrace)) {
    uint32_t start = position();
    if (!is_identifier(token().kind)) not_a_binding = std::min(not_a_binding, start);
    Name* local = module_export_name();
    entries.push_back({accept(TokenKind::As) ? module_export_name() : local, 0, local, start});
    if (!at(TokenKind::RightBrace)) expect(TokenKind::Comma);
  }
  if (accept(TokenKind::From)) {
    uint32_t request = module_request();
    for (ModuleSyntax::IndirectExport& entry : entries) {
      claim_export_name(entry.name, entry.position);
      entry.request = request;
      module_.indirect_exports.push_back(entry);
    }
    return;
  }
  if (not_a_binding != kNoPosition) fail(not_a_binding, "An export without 'from' must name a variable");
  for (const ModuleSyntax::IndirectExport& entry : entries) export_local(entry.name, entry.import_name, entry.position);
  expect_semicolon();
}

}  // namespace retrace::syntax
