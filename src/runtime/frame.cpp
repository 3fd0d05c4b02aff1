#include "runtime/frame.h"

#include "runtime/code.h"

namespace retrace {

void Frame::append_positions(std::vector<CodePosition>& positions) const {
  if (compiled != nullptr) return compiled->append_positions(site, positions);
  positions.push_back({code, code->body->offset_of(pc)});
}

std::vector<CodePosition> walk_stack(const Frame* top, size_t limit) {
  constexpr size_t kUsualDepth = 10;
  std::vector<CodePosition> positions;
  positions.reserve(std::min(limit, kUsualDepth));
  for (const Frame* frame = top; frame != nullptr && positions.size() < limit; frame = frame->caller)
    frame->append_positions(positions);
  positions.resize(std::min(positions.size(), limit));
  return positions;
}

}  // namespace retrace
