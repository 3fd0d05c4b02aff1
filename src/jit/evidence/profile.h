// The evidence that a function is compiled from: all that was seen in the calls that the profiler has watched. It only
// grows, also from run to run, so recompiling comes to an end. Its cells are held weakly, and are not saved.
#pragma once

#include <deque>
#include <vector>

#include "base/archive.h"
#include "bytecode/function.h"
#include "jit/evidence/site.h"

namespace retrace::jit {

class Profile {
 public:
  struct CountedSite : Site {
    uint16_t visits = 0;
  };

  static constexpr size_t kMaxSites = UINT16_MAX - 2;

  explicit Profile(const bytecode::FunctionBody& body) : body_(body), loop_types_(body.loops.size()) {}

  // Null if the instruction never ran.
  const CountedSite* find(uint32_t offset) const;
  // Notes that it has run. Null if there is nothing else to tell about it, or no room.
  CountedSite* visit(uint32_t offset);
  // The inline caches have seen every interpreted call, and so know of shapes that the watched ones did not have.
  void consult_caches(const Code& code);
  bool any_site(const auto& test) const { return std::ranges::any_of(sites_, test); }
  std::vector<TypeSet>& types_at_header(uint32_t loop) { return loop_types_[loop]; }  // By register.
  size_t size() const { return size_; }                                               // How many instructions have run.

  void save(Writer& writer) const;
  void load(Reader& reader);
  void trace(gc::Marker& marker) const;
  void sweep_old(const gc::Marker& marker);

  uint16_t calls = 0;

 private:
  static constexpr uint16_t kNever = 0, kPlain = 1, kFirstSite = 2;

  const bytecode::FunctionBody& body_;
  std::vector<uint16_t> numbers_;  // By half the offset.
  std::deque<CountedSite> sites_;
  std::vector<std::vector<TypeSet>> loop_types_;
  uint32_t size_ = 0;
};

}  // namespace retrace::jit
