#include "base/code_space.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "base/assert.h"
#include "base/pages.h"

namespace retrace {

namespace {
constexpr size_t kCodeAlignment = 64;
}

CodeSpace::~CodeSpace() {
  if (base_ != nullptr) release_pages(base_, 2 * kTableDistance);
}

std::optional<size_t> CodeSpace::allocate(size_t extent) {
  auto fit = std::ranges::find_if(free_, [&](const Range& range) { return range.size >= extent; });
  if (fit == free_.end()) {
    if (extent > kTableDistance - used_) return std::nullopt;
    used_ += extent;
    return used_ - extent;
  }
  size_t offset = fit->offset;
  *fit = {offset + extent, fit->size - extent};
  if (fit->size == 0) free_.erase(fit);
  return offset;
}

std::optional<InstalledCode> CodeSpace::install(std::span<const uint8_t> code, size_t table_slots) {
  if (base_ == nullptr) base_ = reserve_pages(2 * kTableDistance);
  if (base_ == nullptr) return std::nullopt;
  size_t extent = round_up(std::max(code.size(), table_slots * sizeof(uint64_t)), kCodeAlignment);
  std::optional<size_t> offset = allocate(extent);
  if (!offset) return std::nullopt;

  uint8_t* start = base_ + *offset;
  InstalledCode installed{start, reinterpret_cast<uint64_t*>(start + kTableDistance), extent};
  size_t first_page = *offset / kPageSize * kPageSize;
  size_t length = round_up(*offset + extent, kPageSize) - first_page;
  CHECK(mprotect(base_ + first_page, length, PROT_READ | PROT_WRITE) == 0);
  std::memcpy(start, code.data(), code.size());
  if (mprotect(base_ + first_page, length, PROT_READ | PROT_EXEC) != 0) {
    release(installed);
    return std::nullopt;
  }
  std::memset(installed.table, 0, table_slots * sizeof(uint64_t));
  return installed;
}

void CodeSpace::release(const InstalledCode& installed) {
  Range range{static_cast<size_t>(installed.code - base_), installed.extent};
  auto next = std::ranges::lower_bound(free_, range.offset, {}, &Range::offset);
  if (next != free_.end() && next->offset == range.offset + range.size) {
    range.size += next->size;
    next = free_.erase(next);
  }
  if (next != free_.begin() && next[-1].offset + next[-1].size == range.offset) {
    next[-1].size += range.size;
  } else {
    free_.insert(next, range);
  }
}

}  // namespace retrace
