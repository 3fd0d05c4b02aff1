// Literals. One that is pure data becomes a table that the runtime copies, however large it is.
#include <algorithm>
#include <string>

#include "bytecode/generator.h"
#include "syntax/characters.h"
#include "syntax/fold.h"

namespace retrace::bytecode {

using ast::PropertyKind;

namespace {

// Elements past this many are appended one by one, so that a long literal does not make a large frame.
constexpr size_t kMostElementsInRegisters = 32;

bool is_anonymous_definition(const ast::Node& node) {
  if (node.is(ast::Kind::Class)) return !node.as<ast::Class>().name;
  return node.is(ast::Kind::Function) && !node.as<ast::Function>().header.name;
}

}  // namespace

void Generator::load_number(double number, Register result) {
  if (std::optional<int32_t> integer = syntax::exact_int32(number)) return emit<op::LoadInt>(result, *integer);
  emit<op::LoadNumber>(result, Emitter::number(number));
}

uint32_t Generator::add_literal(const Node& node) {
  using enum LiteralNode::Kind;
  std::vector<LiteralNode>& literals = body().literals;
  auto index = static_cast<uint32_t>(literals.size());
  if (is_too_deep(node)) return index;
  switch (node.kind) {
    case Kind::Number: {
      std::optional<int32_t> integer = syntax::exact_int32(node.as<ast::Number>().value);
      literals.push_back(integer ? LiteralNode{Int, static_cast<uint32_t>(*integer)}
                                 : LiteralNode{Number, number(node.as<ast::Number>().value)});
      break;
    }
    case Kind::String:
      literals.push_back({String, string(node.as<ast::String>().text)});
      break;
    case Kind::Array:
      literals.push_back({Array, static_cast<uint32_t>(node.as<ast::List>().items.size())});
      for (const Node* element : node.as<ast::List>().items) add_literal(*element);
      break;
    case Kind::IntegerArray: {
      std::span<const int32_t> items = node.as<ast::IntegerArray>().items;
      literals.resize(index + 1 + items.size(), {Array, static_cast<uint32_t>(items.size())});
      std::ranges::transform(items, literals.begin() + index + 1,
                             [](int32_t item) { return LiteralNode{Int, static_cast<uint32_t>(item)}; });
      break;
    }
    case Kind::Object:
      literals.push_back({Object, static_cast<uint32_t>(node.as<ast::Object>().properties.size())});
      for (const ast::Property& property : node.as<ast::Object>().properties) {
        add_literal(*property.key);
        add_literal(*property.value);
      }
      break;
    case Kind::True:
    case Kind::False:
      literals.push_back({node.is(Kind::True) ? True : False, 0});
      break;
    case Kind::Null:
      literals.push_back({Null, 0});
      break;
    default:
      literals.push_back({node.is(Kind::Hole) ? Hole : Undefined, 0});
  }
  return index;
}

void Generator::template_literal(const ast::List& node, Register result) {
  Register text = scratch(result);
  Register piece = new_register();
  bool is_first = true;
  for (size_t i = 0; i < node.items.size(); ++i) {
    const Node& item = *node.items[i];
    Register target = is_first ? text : piece;
    if (i % 2 == 1) {
      Register substitution = value_in(item, target);
      mark(item.start);
      emit<op::ToString>(target, substitution);
    } else if (!item.as<ast::String>().text.empty() || node.items.size() == 1) {
      into(item, target);
    } else {
      continue;
    }
    if (!std::exchange(is_first, false)) emit<op::Add>(text, text, piece);
  }
  move(result, text);
}

void Generator::array_literal(const ast::List& node, Register result) {
  if (node.is_constant && !node.items.empty()) return emit<op::NewLiteral>(result, add_literal(node));
  build_array(node.items, result);
}

void Generator::build_array(ast::NodeList elements, Register result) {
  Temporaries temporaries(*this);
  size_t count = 0;
  while (count < std::min(elements.size(), kMostElementsInRegisters) && !elements[count]->is(Kind::Spread)) ++count;
  Register array = count == elements.size() ? result : scratch(result);
  {
    Temporaries leading(*this);
    operand::Range range{new_register(0), static_cast<uint16_t>(count)};
    for (const Node* element : elements.first(count)) into(*element, new_register());
    emit<op::NewArray>(array, range);
  }
  for (const Node* element : elements.subspan(count)) {
    Temporaries each(*this);
    if (!element->is(Kind::Spread)) {
      emit<op::Append>(array, value(*element));
      continue;
    }
    const Node& operand = *element->as<ast::Wrapper>().operand;
    Register iterable = value(operand);
    mark(operand.start, operand.start, operand.end);
    emit<op::AppendSpread>(array, iterable);
  }
  move(result, array);
}

void Generator::object_literal(const ast::Object& node, Register result) {
  if (node.is_constant && !node.properties.empty()) return emit<op::NewLiteral>(result, add_literal(node));
  Register object = node.properties.empty() ? result : scratch(result);
  emit<op::NewObject>(object, std::min<size_t>(node.properties.size(), UINT16_MAX), cache());
  for (const ast::Property& property : node.properties) object_property(property, object);
  move(result, object);
}

// The key's text, if it is a string that cannot be an array index.
std::optional<std::string_view> Generator::named_key(const Node& key) {
  if (!key.is(Kind::String)) return std::nullopt;
  std::string_view text = key.as<ast::String>().text;
  return !text.empty() && syntax::is_digit(text[0]) ? std::nullopt : std::optional(text);
}

void Generator::object_property(const ast::Property& property, Register object) {
  Temporaries temporaries(*this);
  if (property.kind == PropertyKind::Prototype) return emit<op::SetLiteralPrototype>(object, value(*property.value));
  if (property.kind == PropertyKind::Spread) {
    Register source = value(*property.value);
    mark(property.value->start);
    return emit<op::CopyProperties>(object, source, operand::Range{new_register(0), 0});
  }
  DefineKind kind = DefineKind::Field;
  if (property.kind == PropertyKind::Getter) kind = DefineKind::EnumerableGetter;
  if (property.kind == PropertyKind::Setter) kind = DefineKind::EnumerableSetter;
  std::optional<std::string_view> text = kind == DefineKind::Field ? named_key(*property.key) : std::nullopt;
  Register key = text ? 0 : new_register();
  if (!text) property_key(property, key);
  Register stored = property_value(property, key, object, property.value->start);
  if (text) return emit<op::DefineNamed>(object, stored, string(*text), cache());
  emit<op::Define>(object, key, stored, kind);
}

// Into a temporary.
void Generator::property_key(const ast::Property& property, Register result) {
  if (is_primitive(*property.key)) return into(*property.key, result);
  Register key = value_in(*property.key, result);
  mark(property.key->start);
  emit<op::ToPropertyKey>(result, key);
}

// Evaluates the value of a property or a class element, and names it after its key. The key's register is read only
// if the key is not a string or a private name.
Register Generator::property_value(const ast::Property& property, Register key, Register home, uint32_t created_at) {
  const Node& node = *property.value;
  if (!is_anonymous_definition(node)) return value(node);
  Register result = new_register();
  NamePrefix prefix = NamePrefix::None;
  if (property.kind == PropertyKind::Getter) prefix = NamePrefix::Get;
  if (property.kind == PropertyKind::Setter) prefix = NamePrefix::Set;

  bool is_known = property.is_private || property.key->is(Kind::String);
  std::string name;
  if (is_known) {
    name = prefix == NamePrefix::None ? "" : prefix == NamePrefix::Get ? "get " : "set ";
    name +=
        property.is_private ? property.key->as<ast::Identifier>().name->text() : property.key->as<ast::String>().text;
  }
  if (node.is(Kind::Class)) {
    class_definition(node.as<ast::Class>(), name, is_known ? std::nullopt : std::optional(key), result);
  } else {
    method(node.as<ast::Function>(), name, home, result, created_at);
    if (!is_known) emit<op::SetFunctionName>(result, key, prefix);
  }
  return result;
}

}  // namespace retrace::bytecode
