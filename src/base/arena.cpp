#include "base/arena.h"

namespace retrace {

namespace {
constexpr size_t kSmallestChunk = size_t{8} << 10;
constexpr size_t kLargestChunk = size_t{1} << 20;
}  // namespace

struct Arena::Chunk {
  Chunk* next;
  size_t size;  // Of the bytes that follow.
};

Arena::~Arena() {
  while (first_) ::operator delete(std::exchange(first_, first_->next));
}

void Arena::grow(size_t size) {
  Chunk*& link = top_.chunk ? top_.chunk->next : first_;
  if (!link || link->size < size) {
    size_t capacity = std::max(size, top_.chunk ? std::min(top_.chunk->size * 2, kLargestChunk) : kSmallestChunk);
    link = new (::operator new(sizeof(Chunk) + capacity)) Chunk{link, capacity};
  }
  auto* bytes = reinterpret_cast<uint8_t*>(link + 1);
  top_ = {link, bytes, bytes + link->size};
}

}  // namespace retrace
