// What machine code probes for a property of an object whose shape it has not guessed: one table per Vm, from a tag
// (a name, and whether it is read, set or defined) and a shape id to a slot or a constant.
//
// An entry needs no check beyond its key. So the table is emptied when a watchpoint behind any entry fires, and by each
// full collection, which is what frees shapes.
#pragma once

#include <map>
#include <unordered_set>
#include <vector>

#include "jit/x64/backend.h"
#include "runtime/property_cache.h"

namespace retrace::jit {

class AccessTable {
 public:
  explicit AccessTable(Vm& vm) : vm_(vm) {}
  AccessTable(const AccessTable&) = delete;
  AccessTable& operator=(const AccessTable&) = delete;
  ~AccessTable();

  const AccessEntry* entries();
  uint64_t tag_for(String* name, PropertyQuestion question);

  // For a probe that missed. Neither runs user code or collects.
  Value load(Cell* base, uint64_t tag);              // Empty unless it is plain data.
  uint64_t prepare_store(Cell* base, uint64_t tag);  // Makes room, and gives the payload. Zero unless it is plain data.

  void on_fired(const Watchpoint& watchpoint);
  void clear();

 private:
  using Subject = std::pair<String*, PropertyQuestion>;

  void add(const Object& object, uint64_t tag, uint64_t payload, Watchpoint* watch);

  Vm& vm_;
  AccessEntry* entries_ = nullptr;
  std::vector<Subject> subjects_{1};  // By a tag's upper half, which is never zero. Code keeps its own names alive.
  std::map<Subject, uint32_t> numbers_;
  std::vector<uint32_t> filled_;
  std::unordered_set<const Watchpoint*> watchpoints_;
};

}  // namespace retrace::jit
