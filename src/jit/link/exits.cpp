// A packed table lists each distinct value once. An exit is then a few variable-length numbers: its point, how many of
// its last values it shares with the exit before it (those of the outer frames, usually), and the rest.
#include "jit/link/exits.h"

#include <algorithm>
#include <unordered_map>

namespace retrace::jit {

namespace {

constexpr uint8_t kMore = 0x80;

void put(std::vector<uint8_t>& bytes, size_t number) {
  for (; number >= kMore; number /= kMore) bytes.push_back(static_cast<uint8_t>(number | kMore));
  bytes.push_back(static_cast<uint8_t>(number));
}

uint32_t take(const uint8_t*& next) {
  uint32_t number = 0;
  for (uint32_t weight = 1;; weight *= kMore) {
    number += (*next % kMore) * weight;
    if (*next++ < kMore) return number;
  }
}

}  // namespace

std::vector<uint8_t> ExitTable::pack() const {
  std::vector<ExitValue> distinct;
  std::unordered_map<uint64_t, uint32_t> numbers;
  std::vector<uint8_t> stream;
  std::span<const ExitValue> previous;
  for (uint32_t exit = 0; exit < size(); ++exit) {
    const ExitPoint& point = point_of(exit);
    for (uint32_t number : {uint32_t{static_cast<uint16_t>(point.kind)}, point.resume.context, point.resume.offset,
                            uint32_t{point.lesson}})
      put(stream, number);
    if (point.lesson != 0) put(stream, point.cause.context), put(stream, point.cause.offset);
    std::span<const ExitValue> own = values_at(exit);
    auto fresh = static_cast<size_t>(own.rend() -
                                     std::mismatch(own.rbegin(), own.rend(), previous.rbegin(), previous.rend()).first);
    put(stream, own.size() - fresh);
    put(stream, fresh);
    for (const ExitValue& value : own.first(fresh)) {
      auto [entry, is_new] = numbers.try_emplace(std::bit_cast<uint64_t>(value), distinct.size());
      if (is_new) distinct.push_back(value);
      put(stream, entry->second);
    }
    previous = own;
  }
  Writer writer;
  writer(constants, site_map, distinct, stream);
  return {writer.bytes().begin(), writer.bytes().end()};
}

ExitTable ExitTable::unpack(ByteSpan bytes) {
  ExitTable table;
  std::vector<ExitValue> distinct;
  Reader reader(bytes);
  reader(table.constants, table.site_map, distinct);
  ByteSpan stream = reader.take(reader.count());
  for (const uint8_t* next = stream.data(); next != stream.data() + stream.size();) {
    ExitPoint point{.kind = static_cast<ExitKind>(take(next)), .resume = {take(next), take(next)}};
    point.lesson = static_cast<uint16_t>(take(next));
    if (point.lesson != 0) point.cause = {take(next), take(next)};
    uint32_t shared = take(next), fresh = take(next);
    auto first = static_cast<uint32_t>(table.values.size());
    for (uint32_t index = 0; index < fresh; ++index) table.values.push_back(distinct[take(next)]);
    for (uint32_t index = first - shared; index < first; ++index) table.values.push_back(table.values[index]);
    table.layouts.push_back({table.size(), first, fresh + shared});
    table.points.push_back(point);
  }
  return table;
}

// Each run is two differences from the one before. That of the sites, which are even, has its sign in the lowest bit.
std::vector<uint8_t> pack_site_map(std::span<const SiteRun> runs) {
  std::vector<uint8_t> bytes;
  bytes.reserve(3 * runs.size());
  for (SiteRun last{}; const SiteRun& run : runs) {
    put(bytes, run.offset - last.offset);
    put(bytes, run.site >= last.site ? run.site - last.site : last.site - run.site + 1);
    last = run;
  }
  return bytes;
}

// The prologue counts as part of the first run.
uint32_t find_site(ByteSpan site_map, size_t offset) {
  SiteRun run{};
  for (const uint8_t* next = site_map.data(); next != site_map.data() + site_map.size();) {
    bool is_first = next == site_map.data();
    run.offset += take(next);
    if (run.offset > offset && !is_first) break;
    uint32_t step = take(next);
    run.site = step % 2 == 0 ? run.site + step : run.site - (step - 1);
  }
  return run.site;
}

}  // namespace retrace::jit
