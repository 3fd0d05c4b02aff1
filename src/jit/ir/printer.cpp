#include "jit/ir/printer.h"

#include <fmt/format.h>

#include <vector>

#include "runtime/value.h"

namespace retrace::jit {

namespace {

constexpr std::string_view kConditionNames[]{"==", "<", "<=", ">", ">=", "<u", "<=u"};

constexpr std::string_view kRolePrefixes[]{"r", "new", "+", "+"};

std::string print_tagged(Value value) {
  if (value.is_number()) return fmt::format("#{}", value.as_number());
  if (value.is_boolean()) return value.as_boolean() ? "#true" : "#false";
  if (value.is_nullish()) return value.is_null() ? "#null" : "#undefined";
  return value.is_empty() ? "#empty" : "#thrown";
}

class Printer {
 public:
  Printer(const Graph& graph, const Names& names) : graph_(graph), names_(names), numbers_(graph.node_count(), -1) {}

  std::string run() {
    int count = 0;
    for (const Block* block : graph_.blocks) {
      for (const Node* phi : block->phis) numbers_[phi->id] = count++;
      for (const Node* node : block->nodes) {
        if (has_result(node) && !node->has(kTest)) numbers_[node->id] = count++;
      }
    }
    std::string text;
    for (const Block* block : graph_.blocks) {
      text += fmt::format("b{}:{}\n", block->index, block->is_loop_header() ? " loop" : block->is_cold ? " cold" : "");
      for (const Node* phi : block->phis) text += line(phi);
      for (const Node* node : block->nodes) text += node->has(kTest) ? "" : line(node);
    }
    return text;
  }

 private:
  static bool has_result(const Node* node) {
    return node->rep != Rep::None && (node->op != Op::Guard || node->inputs[1]->rep != Rep::Bool);
  }

  std::string line(const Node* node) const {
    std::string text =
        has_result(node) ? fmt::format("  v{} = {}", numbers_[node->id], expression(node)) : "  " + expression(node);
    if (node->has(kEndsBlock)) {
      for (const Block* target : node->block->successors) text += fmt::format(" b{}", target->index);
    }
    if (node->snapshot != nullptr) {
      text += fmt::format("  ; {}", names_.describe_point(node->snapshot->point));
      for (const Snapshot::Entry& entry : node->snapshot->entries)
        text +=
            fmt::format(" {}{}={}", kRolePrefixes[static_cast<size_t>(entry.role)], entry.slot, operand(entry.value));
    }
    return text + "\n";
  }

  std::string expression(const Node* node) const {
    std::string text(info_of(node->op).name);
    std::span<Node*> inputs = node->inputs;
    if (node->op == Op::Guard)
      return fmt::format("{}{} {}", text, node->immediate != 0 ? "" : "Not", operand(inputs[0]));
    if (node->has(kHoldsOwner)) inputs = inputs.first(inputs.size() - 1);
    const char* separator = " ";
    for (const Node* input : inputs) text += std::exchange(separator, ", ") + operand(input);
    std::string detail = immediate(node);
    return detail.empty() ? text : text + separator + detail;
  }

  std::string immediate(const Node* node) const {
    switch (info_of(node->op).immediate) {
      case Immediate::Number:
        return fmt::format("[{}]", node->immediate);
      case Immediate::Offset:
        return fmt::format("{:+}", node->immediate);
      case Immediate::Types:
        return print(static_cast<TypeSet>(node->immediate));
      default:
        return "";
    }
  }

  // Tests and floating nodes are shown where they are used, as that is where they are evaluated.
  std::string operand(const Node* node) const {
    if (node->op == Op::Link) return "<" + names_.describe_link(static_cast<uint32_t>(node->immediate)) + ">";
    if (node->op == Op::LinkOffset) {
      return fmt::format("<{}+{}>", names_.describe_link(node->immediate & UINT16_MAX), node->immediate >> kLinkBits);
    }
    if (node->is_constant()) {
      if (node->rep == Rep::Tagged) return print_tagged(Value::from_bits(static_cast<uint64_t>(node->immediate)));
      if (node->rep == Rep::Double) return fmt::format("{:#}", node->number());
      return fmt::format("{}", node->rep == Rep::Word ? node->immediate : node->int32());
    }
    if (info_of(node->op).immediate == Immediate::Condition) {
      return fmt::format("({} {} {})", operand(node->inputs[0]), kConditionNames[node->immediate],
                         operand(node->inputs[1]));
    }
    if (node->has(kTest)) return "(" + expression(node) + ")";
    return node->has(kFloating) ? expression(node) : fmt::format("v{}", numbers_[node->id]);
  }

  const Graph& graph_;
  const Names& names_;
  std::vector<int> numbers_;
};

}  // namespace

std::string print(const Graph& graph, const Names& names) { return Printer(graph, names).run(); }

std::string print(TypeSet types) {
  using namespace types;
  static constexpr std::pair<TypeSet, std::string_view> kNames[]{{kAny, "any"},
                                                                 {kAny & ~kNumber, "non-number"},
                                                                 {kValue, "value"},
                                                                 {kCell, "cell"},
                                                                 {kNumber, "number"},
                                                                 {kInt32, "int32"},
                                                                 {kDouble, "double"},
                                                                 {kBoolean, "boolean"},
                                                                 {kUndefined, "undefined"},
                                                                 {kNull, "null"},
                                                                 {kEmpty, "empty"},
                                                                 {kString, "string"},
                                                                 {kSymbol, "symbol"},
                                                                 {kBigInt, "bigint"},
                                                                 {kObject, "object"},
                                                                 {kInternal, "internal"}};
  std::string text;
  for (auto [set, name] : kNames) {
    if (!is_within(set, types)) continue;
    text += text.empty() ? "" : "|";
    text += name;
    types &= ~set;
  }
  return text;
}

}  // namespace retrace::jit
