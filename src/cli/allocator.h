// The process's policy for memory outside the JavaScript heap: syntax trees, bytecode, the compiler's work.
#pragma once

namespace retrace::cli {

// Makes malloc keep what is freed, and grow by huge pages once it has used a little. Faulting in small pages would
// otherwise take a tenth of a short run. Call it before anything else allocates much.
void tune_allocator();

}  // namespace retrace::cli
