#include "bytecode/function.h"

#include <algorithm>

namespace retrace::bytecode {

std::optional<uint32_t> FunctionBody::handler_for(uint32_t offset) const {
  auto first = std::ranges::upper_bound(handlers, offset, {}, &Handler::target);
  for (const Handler& handler : std::span(first, handlers.end())) {
    if (offset >= handler.start && offset < handler.end) return handler.target;
  }
  return std::nullopt;
}

bool FunctionBody::is_in_class(uint32_t offset) const {
  return (std::ranges::upper_bound(strictness_changes, offset) - strictness_changes.begin()) % 2 == 1;
}

PositionEntry FunctionBody::position_of(uint32_t offset) const {
  auto after = std::partition_point(positions.begin(), positions.end(),
                                    [offset](const PositionEntry& entry) { return entry.offset <= offset; });
  return after == positions.begin() ? PositionEntry{} : after[-1];
}

}  // namespace retrace::bytecode
