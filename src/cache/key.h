// All that a pack's contents depend on, besides the text of its source.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "bytecode/compiler.h"
#include "runtime/options.h"

namespace retrace::cache {

using BuildId = std::array<uint8_t, 20>;

// The linker's hash of the program or library that holds the engine. Without one there is no cache.
std::optional<BuildId> build_id();

// The part that is the same for all the sources of a process.
struct EngineKey {
  bool operator==(const EngineKey&) const = default;

  BuildId build{};
  uint8_t cpu_features = 0;  // Those that machine code may use, as the back end numbers them.
  bool specializes = true;
  JitMode jit = JitMode::All;
  Stress stress = Stress::None;
};

struct Key {
  Key(const EngineKey& engine_key, const bytecode::CompileRequest& compile_request);

  // A hash of the key and the text, or of the length and the two ends of a huge one. It finds a pack, and proves
  // nothing.
  std::string file_name(std::string_view text) const;

  EngineKey engine;
  std::string request;  // The kind of source and, for a direct eval, every scope around it.
};

}  // namespace retrace::cache
