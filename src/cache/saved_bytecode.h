// One source's bytecode in its pack: giving functions their bodies as they are called, and adding those that are new.
//
// A function that is not in the pack is compiled from its own text alone, with the saved summary and scopes. Should a
// record turn out damaged when part of the source already runs, the source is parsed after all. Compiling is
// deterministic, so what that gives fits what was loaded.
#pragma once

#include <unordered_set>

#include "cache/pack.h"
#include "runtime/code.h"

namespace retrace::syntax {
struct SourceSummary;
}

namespace retrace::cache {

class SavedBytecode {
 public:
  // `pack` may be null.
  SavedBytecode(Vm& vm, const Source& source, Pack* pack) : vm_(vm), source_(source), pack_(pack) {}

  std::optional<bytecode::CompileResult> load_top_level();
  void on_parsed(const bytecode::CompileResult& result);
  // Gives the function its body, or else all that bytecode::compile_body needs.
  std::optional<bytecode::CompileError> load(const Source& source, bytecode::FunctionInfo& function);

  // Adds the function's body, and those of its inner functions, unless the pack has them.
  void save(PackBuilder& builder, const Source& source, const bytecode::FunctionInfo& function);
  // Then none of it should be kept, and the next run starts afresh.
  bool is_damaged() const { return is_damaged_; }

 private:
  std::optional<ByteSpan> read(RecordKey key);
  bool has(RecordKey key) const { return pack_ != nullptr && pack_->find(key) != nullptr; }
  bool load_body(bytecode::FunctionInfo& function);
  bool load_scopes(const Source& source, bytecode::FunctionInfo& function);
  std::optional<bytecode::CompileError> parse_after_all(const Source& source);

  Vm& vm_;
  const Source& source_;  // The first with this text.
  Pack* pack_;
  bool is_damaged_ = false;
  Writer top_level_;
  std::shared_ptr<syntax::SourceSummary> summary_;
  std::unordered_set<uint64_t> saved_;
};

}  // namespace retrace::cache
