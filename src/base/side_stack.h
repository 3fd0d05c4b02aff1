// A stack beside the native one, for code that must push and pop without making a native call. It grows upwards.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/pages.h"

namespace retrace {

class SideStack {
 public:
  // It has no room at all if the system refuses the memory.
  explicit SideStack(size_t size) : top(reserve_pages(size)), base_(top), end_(top != nullptr ? top + size : nullptr) {}
  SideStack(const SideStack&) = delete;
  SideStack& operator=(const SideStack&) = delete;
  ~SideStack() { release_pages(base_, static_cast<size_t>(end_ - base_)); }

  const uint8_t* base() const { return base_; }
  bool has_room_for(size_t size) const { return size <= static_cast<size_t>(end_ - top); }

  uint8_t* top;

 private:
  uint8_t* base_;
  uint8_t* end_;
};

}  // namespace retrace
