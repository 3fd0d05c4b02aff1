#include "bytecode/arguments_aliasing.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "syntax/scope.h"

namespace retrace::bytecode {

namespace {

namespace ast = syntax::ast;
using ast::Kind;
using ast::Node;
using syntax::TokenKind;
using syntax::Variable;
using syntax::VariableKind;

const Variable* variable_of(const Node* node) {
  return node != nullptr && node->is(Kind::Identifier) ? node->as<ast::Identifier>().variable : nullptr;
}

std::optional<double> whole_number(const Node* node) {
  if (node == nullptr || !node->is(Kind::Number)) return std::nullopt;
  double number = node->as<ast::Number>().value;
  return number >= 0 && number == std::floor(number) ? std::optional(number) : std::nullopt;
}

// What the head of a loop leaves in a variable, if nothing else assigns it before `end`. Else null.
const Node* initial_value(const ast::For& loop, const Variable* variable, uint32_t end) {
  if (variable == nullptr || variable->is_captured || loop.initializer == nullptr ||
      !loop.initializer->is(Kind::Declaration))
    return nullptr;
  for (const Node* declarator : loop.initializer->as<ast::Declaration>().declarators) {
    if (declarator->is(Kind::Assign) && variable_of(declarator->as<ast::Binary>().left) == variable &&
        !variable->is_assigned_in(declarator->end, end))
      return declarator->as<ast::Binary>().right;
  }
  return nullptr;
}

// Follows the function's own code in the order in which it can run.
class Walk {
 public:
  explicit Walk(const Variable& arguments) : arguments_(arguments) {
    if (arguments.is_captured || arguments.is_assigned) escape();
  }

  bool escapes() const { return ever_escapes_; }
  bool is_observed() const { return is_observed_; }

  void visit(ast::NodeList nodes) {
    for (const Node* node : nodes) visit(node);
  }
  void visit(std::initializer_list<const Node*> nodes) {
    for (const Node* node : nodes) visit(node);
  }
  void visit(const Node* node) {
    constexpr uint32_t kMaxDepth = 100;  // Not the room on the stack: every run must generate the same code.
    is_observed_ |= depth_ == kMaxDepth;
    if (node == nullptr || is_observed_ || (!is_in_target_ && is_harmless_read(*node))) return;
    ++depth_;
    visit_parts(*node);
    --depth_;
  }

 private:
  // What is known to be among the elements.
  struct Bounds {
    double count = 0;
    const Variable* index = nullptr;
  };

  void escape() { has_escaped_ = ever_escapes_ = true; }

  bool is_arguments(const Node* node) const { return variable_of(node) == &arguments_; }
  bool is_length(const Node* node) const {
    return node != nullptr && node->is(Kind::Member) && is_arguments(node->as<ast::Member>().object) &&
           node->as<ast::Member>().name->text() == "length";
  }
  bool is_harmless_read(const Node& node) const {
    // An array iterator gives nobody what it iterates over.
    if (node.is(Kind::Spread)) return is_arguments(node.as<ast::Wrapper>().operand);
    if (!node.is(Kind::Index) || !is_arguments(node.as<ast::Index>().object)) return is_length(&node);
    const Node* key = node.as<ast::Index>().key;
    return whole_number(key).value_or(INFINITY) < bounds_.count ||
           (bounds_.index != nullptr && variable_of(key) == bounds_.index);
  }

  // Notes what a test that has passed says about the length.
  void assume(const Node& test) {
    if (test.is(Kind::Logical) && test.as<ast::Logical>().operation == TokenKind::And) {
      for (const Node* operand : test.as<ast::Logical>().operands) assume_comparison(*operand);
    }
    assume_comparison(test);
  }
  void assume_comparison(const Node& test) {
    if (!test.is(Kind::Binary) || !is_length(test.as<ast::Binary>().left)) return;
    double count = whole_number(test.as<ast::Binary>().right).value_or(-1);
    TokenKind operation = test.as<ast::Binary>().operation;
    if (operation == TokenKind::Greater) bounds_.count = std::max(bounds_.count, count + 1);
    if (operation == TokenKind::GreaterEqual || operation == TokenKind::Equal || operation == TokenKind::StrictEqual)
      bounds_.count = std::max(bounds_.count, count);
  }

  // The `i` of `for (var i = 1; i < arguments.length; i++)`, where the head may keep the length in a variable. Or null.
  const Variable* index_of(const ast::For& loop) const {
    if (loop.test == nullptr || !loop.test->is(Kind::Binary) || loop.update == nullptr ||
        !loop.update->is(Kind::Update))
      return nullptr;
    const auto& test = loop.test->as<ast::Binary>();
    const auto& update = loop.update->as<ast::Unary>();
    const Variable* index = variable_of(test.left);
    bool counts_up = whole_number(initial_value(loop, index, update.start)) && variable_of(update.operand) == index &&
                     update.operation == TokenKind::Increment && !index->is_assigned_in(update.end, loop.end);
    bool stops = test.operation == TokenKind::Less &&
                 (is_length(test.right) || is_length(initial_value(loop, variable_of(test.right), loop.end)));
    return counts_up && stops ? index : nullptr;
  }

  // For parts that may run in any order, or again.
  void in_any_order(auto visit_all) {
    bool had_escaped = has_escaped_;
    visit_all();
    if (has_escaped_ && !had_escaped) visit_all();
  }

  void visit_target(const Node* node) {
    bool outer = std::exchange(is_in_target_, true);
    visit(node);
    is_in_target_ = outer;
  }

  // A method is given the object that it was read from.
  void visit_callee(const Node* callee) {
    const Node* read = callee->is(Kind::OptionalChain) ? callee->as<ast::Wrapper>().operand : callee;
    if (read->is(Kind::Index) && is_arguments(read->as<ast::Index>().object)) escape();
    visit(callee);
  }

  void visit_properties(std::span<const ast::Property> properties) {
    for (const ast::Property& property : properties) {
      if (property.is_computed) visit(property.key);
      if (property.scope == nullptr) visit(property.value);
    }
  }

  void visit_branches(const ast::Conditional& node) {
    visit(node.test);
    bool had_escaped = has_escaped_;
    Bounds outer = bounds_;
    assume(*node.test);
    visit(node.then);
    bounds_ = outer;
    bool escaped_first = std::exchange(has_escaped_, had_escaped);
    visit(node.otherwise);
    has_escaped_ |= escaped_first;
  }

  void visit_loop(const ast::For& loop) {
    visit(loop.initializer);
    Bounds outer = bounds_;
    if (const Variable* index = index_of(loop)) bounds_.index = index;
    in_any_order([&] { visit({loop.test, loop.body, loop.update}); });
    bounds_ = outer;
  }

  void visit_parts(const Node& node) {
    switch (node.kind) {
      case Kind::Identifier:
        if (is_arguments(&node)) escape();
        if (const Variable* variable = variable_of(&node))
          is_observed_ |= has_escaped_ && variable->kind == VariableKind::Parameter;
        return;
      case Kind::Template:
      case Kind::Array:
      case Kind::Sequence:
        return visit(node.as<ast::List>().items);
      case Kind::Object:
        return visit_properties(node.as<ast::Object>().properties);
      case Kind::Class:
        visit(node.as<ast::Class>().heritage);
        return visit_properties(node.as<ast::Class>().elements);
      case Kind::Member:
        return visit(node.as<ast::Member>().object);
      case Kind::Index:
      case Kind::PrivateMember:
      case Kind::SuperMember:
        return visit({node.as<ast::Index>().object, node.as<ast::Index>().key});
      case Kind::Call:
      case Kind::New:
        visit_callee(node.as<ast::Call>().callee);
        return visit(node.as<ast::Call>().arguments);
      case Kind::SuperCall:
        return visit(node.as<ast::SuperCall>().arguments);
      case Kind::Unary:
      case Kind::Update: {
        const auto& unary = node.as<ast::Unary>();
        bool writes = node.is(Kind::Update) || unary.operation == TokenKind::Delete;
        return writes ? visit_target(unary.operand) : visit(unary.operand);
      }
      case Kind::Binary:
      case Kind::PrivateIn:
      case Kind::ImportCall:
        return visit({node.as<ast::Binary>().left, node.as<ast::Binary>().right});
      case Kind::Assign:
        return in_any_order([&] {
          visit_target(node.as<ast::Binary>().left);
          visit(node.as<ast::Binary>().right);
        });
      case Kind::Logical: {
        Bounds outer = bounds_;
        for (const Node* operand : node.as<ast::Logical>().operands) {
          visit(operand);
          if (node.as<ast::Logical>().operation == TokenKind::And) assume(*operand);
        }
        bounds_ = outer;
        return;
      }
      case Kind::Conditional:
      case Kind::If:
        return visit_branches(node.as<ast::Conditional>());
      case Kind::OptionalChain:
      case Kind::Spread:
      case Kind::Yield:
      case Kind::YieldStar:
      case Kind::Await:
      case Kind::Expression:
        return visit(node.as<ast::Wrapper>().operand);
      case Kind::Return:
      case Kind::Throw: {
        bool had_escaped = has_escaped_;
        visit(node.as<ast::Wrapper>().operand);
        if (!is_in_try_) has_escaped_ = had_escaped;
        return;
      }
      case Kind::Declaration:
        return visit(node.as<ast::Declaration>().declarators);
      case Kind::FunctionDeclaration:
        // It may assign a loop's index, at no recorded position.
        if (node.as<ast::FunctionDeclaration>().hoisted_to != nullptr && bounds_.index != nullptr) escape();
        return;
      case Kind::Block:
        return visit(node.as<ast::Block>().body);
      case Kind::For:
      case Kind::DoWhile:
        return visit_loop(node.as<ast::For>());
      case Kind::ForIn:
      case Kind::ForOf: {
        const auto& loop = node.as<ast::ForEach>();
        visit({loop.legacy_initializer, loop.subject});
        return in_any_order([&] {
          visit_target(loop.target);
          visit(loop.body);
        });
      }
      case Kind::Switch:
        visit(node.as<ast::Switch>().subject);
        return in_any_order([&] {
          for (const ast::Case& arm : node.as<ast::Switch>().cases) {
            visit(arm.test);
            visit(arm.body);
          }
        });
      case Kind::Labelled:
        return visit(node.as<ast::Labelled>().body);
      case Kind::Try: {
        const auto& parts = node.as<ast::Try>();
        bool outer = std::exchange(is_in_try_, true);
        visit(parts.body);
        visit_target(parts.parameter);
        visit({parts.handler, parts.finalizer});
        is_in_try_ = outer;
        return;
      }
      case Kind::With:
        escape();  // In there, no name is sure to be what it seems.
        return visit({node.as<ast::With>().object, node.as<ast::With>().body});
      case Kind::Null:
      case Kind::True:
      case Kind::False:
      case Kind::Hole:
      case Kind::Number:
      case Kind::String:
      case Kind::BigInt:
      case Kind::RegExp:
      case Kind::IntegerArray:
      case Kind::Function:
      case Kind::Implicit:
      case Kind::TemplateObject:
      case Kind::ImportMeta:
      case Kind::Empty:
      case Kind::Break:
      case Kind::Continue:
        return;
    }
  }

  const Variable& arguments_;
  Bounds bounds_;
  uint32_t depth_ = 0;
  bool is_in_target_ = false, is_in_try_ = false;
  bool has_escaped_ = false;  // On some path to here.
  bool ever_escapes_ = false;
  bool is_observed_ = false;
};

}  // namespace

bool may_observe_aliasing(const ast::FunctionCode& code, const Variable& arguments) {
  auto some_parameter = [&](bool Variable::* is_so) {
    return std::ranges::any_of(code.parameters, [&](const Node* node) { return variable_of(node)->*is_so; });
  };
  if (code.parameters.empty()) return false;
  if (some_parameter(&Variable::is_assigned)) return true;
  Walk walk(arguments);
  walk.visit(code.body);
  return walk.is_observed() || (walk.escapes() && some_parameter(&Variable::is_captured));
}

}  // namespace retrace::bytecode
