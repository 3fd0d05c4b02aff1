// Memory for machine code. Code holds no address: it reaches everything through its link table, which lies a fixed
// distance above it, so the same bytes run wherever they are installed.
//
// No page is ever writable and executable. Code is written once, and only the table changes afterwards.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace retrace {

struct InstalledCode {
  const uint8_t* code = nullptr;
  uint64_t* table = nullptr;  // Zeroed, at code + CodeSpace::kTableDistance.
  size_t extent = 0;          // Bytes set aside for each of the two.
};

class CodeSpace {
 public:
  static constexpr size_t kTableDistance = size_t{256} << 20;

  CodeSpace() = default;
  CodeSpace(const CodeSpace&) = delete;
  CodeSpace& operator=(const CodeSpace&) = delete;
  ~CodeSpace();

  // Empty when the space is full or the system denies executable memory.
  std::optional<InstalledCode> install(std::span<const uint8_t> code, size_t table_slots);
  void release(const InstalledCode& installed);

 private:
  struct Range {
    size_t offset;
    size_t size;
  };

  std::optional<size_t> allocate(size_t extent);

  uint8_t* base_ = nullptr;
  size_t used_ = 0;
  std::vector<Range> free_;
};

}  // namespace retrace
