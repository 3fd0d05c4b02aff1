// Runs a Program directly. Char is uint8_t or char16_t.
#pragma once

#include "regexp/match_state.h"

namespace retrace::regexp {

// Like a NativeSearch. Each failure costs one from `budget`, and the search stops when that runs out.
template <typename Char>
Outcome interpret(MatchState& state, int32_t from, int32_t last, int64_t& budget);

// Runs the Backreference instruction at `pc`. Returns the new position, or -1.
template <typename Char>
int32_t match_backreference(const MatchState* state, int32_t pc, int32_t position);

}  // namespace retrace::regexp
