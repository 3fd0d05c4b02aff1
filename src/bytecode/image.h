// Sources that were compiled when the engine was built, as they lie in the binary.
//
//   counts | modules, sorted by name | functions | names | records | texts
//
// A module is one function, or an ES module. Ids are renumbered across the image, so that an id finds its function's
// record. Nothing is touched until it is asked for, and a text only for a stack trace or a function's toString().
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/archive.h"
#include "bytecode/compiler.h"

namespace retrace::bytecode {

class Image {
 public:
  struct Input {
    std::string name;
    std::string text;
    CompileResult compiled;  // All its functions have their bodies.
  };

  static std::vector<uint8_t> build(std::span<Input> modules, uint64_t first_id);

  explicit constexpr Image(const uint8_t* bytes) : bytes_(bytes) {}

  size_t size() const { return modules().size(); }
  std::optional<size_t> find(std::string_view name) const;
  std::string_view name(size_t module) const { return text_at(modules()[module].name); }
  std::string_view text(size_t module) const { return text_at(modules()[module].text); }  // A NUL byte follows it.
  CompileResult load(size_t module) const;                                                // Without a body.
  void load_body(FunctionInfo& function) const;                                           // Unless it has one.

 private:
  struct Range {
    uint32_t offset, size;
  };
  struct Counts {
    uint32_t modules, functions;
    uint64_t first_id;
  };
  struct Module {
    Range name, function, text;
  };

  const Counts& counts() const { return *reinterpret_cast<const Counts*>(bytes_); }
  std::span<const Module> modules() const { return {reinterpret_cast<const Module*>(&counts() + 1), counts().modules}; }
  ByteSpan bytes_at(Range range) const { return {bytes_ + range.offset, range.size}; }
  std::string_view text_at(Range range) const {
    return {reinterpret_cast<const char*>(bytes_ + range.offset), range.size};
  }

  const uint8_t* bytes_;
};

}  // namespace retrace::bytecode
