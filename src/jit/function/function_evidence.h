// The evidence for a function's code: its profile and those of its callees, and what is inlined on the strength of
// them.
#pragma once

#include "jit/function/function.h"
#include "jit/lowering/lower.h"

namespace retrace::jit {

class ProfileEvidence final : public Evidence {
 public:
  ProfileEvidence(EntryPoint& entry, Contexts& contexts);

  const Site* site_at(Position position) override { return find(position); }
  std::optional<uint32_t> inlined_context(Position call, Code& callee, std::span<Code* const> callbacks) override;
  std::span<const TypeSet> types_at_header(uint32_t context, uint32_t loop) override;
  bool is_open_point(Position position) override;

  size_t size() const { return size_; }

 private:
  // What a variant has not seen for itself, it takes from the generic profile.
  struct Source {
    Profile* own = nullptr;
    Profile* generic = nullptr;
    double frequency = 1;
  };

  const Profile::CountedSite* find(Position position) const;
  bool is_worth_inlining(Position call, const Code& callee, size_t size, double frequency) const;

  EntryPoint& entry_;
  Contexts& contexts_;
  std::vector<Source> sources_;  // By context.
  size_t size_;
  const CallbackGroup* open_group_;
};

// For baseline code: anything may happen anywhere.
class NoEvidence final : public Evidence {
 public:
  explicit NoEvidence(const Contexts& contexts) : contexts_(contexts) {}

  const Site* site_at(Position position) override {
    static constexpr Site::Flags kFlags = Site::kRan | Site::kGeneric | Site::kJumped | Site::kFellThrough;
    static constexpr Site kAnything{{.flags = kFlags}}, kAnythingCaught{{.flags = kFlags | Site::kThrew}};
    return contexts_.handler_for(position) ? &kAnythingCaught : &kAnything;
  }
  std::optional<uint32_t> inlined_context(Position, Code&, std::span<Code* const>) override { return std::nullopt; }

 private:
  const Contexts& contexts_;
};

}  // namespace retrace::jit
