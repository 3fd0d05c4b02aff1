// Native code for a regular expression: its program, translated for subjects of one width, inside the search loop.
//
// The bytes hold no address. Tables follow the code and are reached relative to it, and helpers are reached through the
// MatchState. They depend on nothing but the program, and need no more of the processor than SSE2.
#pragma once

#include <cstdint>
#include <vector>

namespace retrace {

namespace regexp {
class Program;
}

namespace jit::x64 {

// The body of a regexp::NativeSearch, to be installed at a multiple of 16. Empty if the program is too large.
std::vector<uint8_t> generate_regexp(const regexp::Program& program, bool is_wide);

}  // namespace jit::x64
}  // namespace retrace
