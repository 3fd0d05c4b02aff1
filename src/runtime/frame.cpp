#include "runtime/frame.h"

#include "runtime/code.h"

namespace retrace {

std::vector<CodePosition> walk_stack(const Frame* top, size_t limit) {
  constexpr size_t kUsualDepth = 10;
  std::vector<CodePosition> positions;
  positions.reserve(std::min(limit, kUsualDepth));
  for (const Frame* frame = top; frame != nullptr && positions.size() < limit; frame = frame->caller) {
    if (frame->compiled == nullptr) {
      positions.push_back({frame->code, frame->code->body->offset_of(frame->pc)});
      continue;
    }
    for (size_t depth = frame->compiled->size(); depth > 0 && positions.size() < limit; --depth)
      positions.push_back((*frame->compiled)[depth - 1]);
  }
  return positions;
}

}  // namespace retrace
