#include "jit/lowering/dump.h"

#include <fmt/core.h>

#include "bytecode/printer.h"
#include "jit/ir/printer.h"

namespace retrace::jit {

namespace {

std::string_view name_of(const Code& code) {
  return code.info->name.empty() ? "<anonymous>" : std::string_view(code.info->name);
}

std::string evidence_of(const Site& site) {
  static constexpr std::pair<Site::Flags, std::string_view> kFlags[]{
      {Site::kGeneric, "generic"}, {Site::kThrew, "threw"}, {Site::kJumped, "jumped"}, {Site::kAbsent, "absent"}};
  std::string text;
  for (TypeSet types : site.operands) text += types != 0 ? " " + print(types) : "";
  for (Shape* shape : site.shapes.all()) text += " " + describe(Binding::of(shape));
  if (site.result != 0) text += " -> " + print(site.result);
  for (auto [flag, name] : kFlags) text += site.has(flag) ? fmt::format(" ({})", name) : "";
  return text;
}

class UnitNames final : public Names {
 public:
  UnitNames(const Contexts& contexts, const Links& links, std::span<const ExitPoint> points)
      : contexts_(contexts), links_(links), points_(points) {}

  std::string describe_link(uint32_t slot) const override { return links_.describe(slot); }
  std::string describe_point(uint32_t point) const override {
    static constexpr std::string_view kKinds[]{"",           "hoisted ", "mismatch ", "inner ", "unwind ",
                                               "transient ", "settle ",  "open ",     "stress "};
    const ExitPoint& exit = points_[point];
    return fmt::format("{}{}@{}", kKinds[static_cast<size_t>(exit.kind)],
                       exit.resume.context == kRootContext ? "" : name_of(*contexts_[exit.resume.context].code),
                       exit.resume.offset);
  }

 private:
  const Contexts& contexts_;
  const Links& links_;
  std::span<const ExitPoint> points_;
};

}  // namespace

std::string describe(const Contexts& contexts, Position position) {
  const Code& code = *contexts[position.context].code;
  syntax::SourceLocation location = code.source->locate(code.body->position_of(position.offset).position);
  return fmt::format("{}@{} ({}:{})", name_of(code), position.offset, code.source->name, location.line);
}

std::string print(const Contexts& contexts, const Region& region) {
  std::string text;
  for (uint32_t index = 0; index < contexts.size(); ++index) {
    if (region.sites_in(index).empty()) continue;
    const Context& context = contexts[index];
    if (index != kRootContext)
      text += fmt::format("  {}, inlined at {}\n", name_of(*context.code), describe(contexts, context.call));
    for (const Site& site : region.sites_in(index)) {
      std::string line = fmt::format("{:>8}  {:<40}{}", site.offset, bytecode::print(*context.code->body, site.offset),
                                     evidence_of(site));
      text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
  }
  return text;
}

std::string print(const Graph& graph, const Contexts& contexts, const Links& links, std::span<const ExitPoint> points) {
  return print(graph, UnitNames(contexts, links, points));
}

}  // namespace retrace::jit
