#include "bytecode/function.h"

#include <algorithm>

namespace retrace::bytecode {

std::optional<uint32_t> FunctionBody::handler_for(uint32_t offset) const {
  for (const Handler& handler : handlers) {
    if (offset >= handler.start && offset < handler.end) return handler.target;
  }
  return std::nullopt;
}

PositionEntry FunctionBody::position_of(uint32_t offset) const {
  auto after = std::partition_point(positions.begin(), positions.end(),
                                    [offset](const PositionEntry& entry) { return entry.offset <= offset; });
  return after == positions.begin() ? PositionEntry{} : after[-1];
}

}  // namespace retrace::bytecode
