#include "gc/heap.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <random>
#include <set>
#include <span>
#include <vector>

#include "gc/poison.h"

namespace retrace::gc {
namespace {

// A cell with a serial number and any number of references.
struct Node : Cell {
  std::span<Node*> children() { return {reinterpret_cast<Node**>(this + 1), child_count}; }

  size_t serial;
  size_t child_count;
};

// A heap whose only roots are `roots`, until a test gives it a stack to scan.
class World final : public HeapClient {
 public:
  explicit World(const HeapOptions& options = {}) : heap(*this, options) {}

  Node* make(size_t child_count = 0) {
    auto* node = static_cast<Node*>(heap.allocate(sizeof(Node) + child_count * sizeof(Node*)));
    node->serial = ++last_serial;
    node->child_count = child_count;
    alive[node->serial] = node;
    return node;
  }
  Node* make_root(size_t child_count = 0) {
    Node* node = make(child_count);
    roots.push_back(node);
    return node;
  }
  void link(Node* owner, size_t index, Node* child) {
    owner->children()[index] = child;
    if (child != nullptr) heap.write_barrier(owner, &owner->children()[index], child);
  }

  std::set<size_t> reachable() const {
    std::set<size_t> serials;
    for (std::vector<Node*> pending = roots; !pending.empty();) {
      Node* node = pending.back();
      pending.pop_back();
      if (node != nullptr && serials.insert(node->serial).second)
        pending.insert(pending.end(), node->children().begin(), node->children().end());
    }
    return serials;
  }

  Heap heap;
  std::vector<Node*> roots;
  std::vector<std::pair<Node*, Node*>> ephemerons;
  std::map<size_t, Node*> alive;  // By serial: all that no collection has found dead.
  std::map<const Cell*, int> trace_counts;
  size_t last_serial = 0;
  int collection_count = 0;
  bool is_over_limit = false;

 private:
  void collection_started() override { ++collection_count, trace_counts.clear(); }
  void mark_roots(Marker& marker) override {
    for (const Node* root : roots) marker.mark(root);
  }
  void trace(Cell* cell, Marker& marker) override {
    ++trace_counts[cell];
    for (const Node* child : static_cast<Node*>(cell)->children()) marker.mark(child);
  }
  void mark_ephemerons(Marker& marker) override {
    for (auto [key, value] : ephemerons) {
      if (marker.is_marked(key)) marker.mark(value);
    }
  }
  void sweep(Collection, const Marker& marker) override {
    std::erase_if(alive, [&](const auto& entry) { return !marker.is_marked(entry.second); });
  }
  void limit_exceeded() override { is_over_limit = true; }
};

constexpr size_t kLargeCount = 4 * kBlockSize / sizeof(Node*);

// Collects with this word on the stack.
[[gnu::noinline]] void collect_holding(World& world, uintptr_t word) {
  volatile uintptr_t held[]{word};
  world.heap.set_stack_base(const_cast<uintptr_t*>(held + 1));
  world.heap.collect(Collection::Young);
  world.heap.set_stack_base(nullptr);
}

TEST(Heap, KeepsWhatIsReachableAndNothingElse) {
  World world;
  Node* root = world.make_root(1);
  world.link(root, 0, world.make());
  Node* cycle = world.make(1);
  world.link(cycle, 0, cycle);
  world.heap.collect(Collection::Young);
  EXPECT_EQ(world.alive, (std::map<size_t, Node*>{{1, root}, {2, root->children()[0]}}));
}

TEST(Heap, OnlyAFullCollectionFreesAnOldCell) {
  World world;
  world.make_root();
  world.heap.collect(Collection::Young);
  world.roots.clear();
  world.heap.collect(Collection::Young);
  EXPECT_EQ(world.alive.size(), 1U);
  world.heap.collect(Collection::Full);
  EXPECT_TRUE(world.alive.empty());
}

TEST(Heap, ATenuredCellOutlivesYoungCollections) {
  World world;
  world.heap.tenure(world.make());
  world.heap.collect(Collection::Young);
  world.heap.collect(Collection::Young);
  EXPECT_EQ(world.alive.size(), 1U);
  world.heap.collect(Collection::Full);
  EXPECT_TRUE(world.alive.empty());
}

#ifdef __SANITIZE_ADDRESS__
TEST(Heap, FreeCellsArePoisoned) {
  World world;
  Node* kept = world.make_root();
  Node* small = world.make();
  Node* large = world.make(kLargeCount);
  world.heap.collect(Collection::Young);
  EXPECT_FALSE(__asan_address_is_poisoned(kept));
  EXPECT_TRUE(__asan_address_is_poisoned(small));
  EXPECT_TRUE(__asan_address_is_poisoned(large));
}
#endif

TEST(Heap, ReusedMemoryIsZeroed) {
  for (size_t count : {size_t{3}, kLargeCount}) {
    World world;
    Node* first = world.make(count);
    std::ranges::fill(first->children(), first);
    world.heap.collect(Collection::Young);
    Node* second = world.make(count);
    ASSERT_EQ(second, first);
    EXPECT_EQ(static_cast<size_t>(std::ranges::count(second->children(), nullptr)), count);
  }
}

TEST(Heap, AnInteriorPointerOnTheStackKeepsItsCell) {
  for (size_t count : {size_t{5}, kLargeCount}) {
    for (size_t index : {size_t{0}, count / 2, count}) {
      World world;
      collect_holding(world, reinterpret_cast<uintptr_t>(world.make(count)->children().data() + index));
      EXPECT_EQ(world.alive.size(), 1U) << count << ' ' << index;
    }
  }
}

TEST(Heap, AStaleWordOnTheStackRevivesNothing) {
  for (size_t count : {size_t{1}, kLargeCount}) {
    World world;
    world.make_root(count);
    Node* dead = world.make(count);
    world.heap.collect(Collection::Young);
    collect_holding(world, reinterpret_cast<uintptr_t>(&dead->serial));
    EXPECT_FALSE(world.trace_counts.contains(dead)) << count;
  }
}

TEST(Heap, TheBarrierKeepsAYoungCellThatOnlyAnOldOneReaches) {
  World world;
  Node* owner = world.make_root(2);
  world.heap.collect(Collection::Young);
  for (size_t index : {0, 1}) {
    world.link(owner, index, world.make());
    world.heap.collect(Collection::Young);
    EXPECT_EQ(world.alive.size(), index + 2);
  }
  world.heap.collect(Collection::Young);
  EXPECT_TRUE(world.trace_counts.empty());
}

TEST(Heap, AStoreIntoALargeCellScansOnlyItsCard) {
  World world;
  Node* owner = world.make_root(kLargeCount);
  world.heap.collect(Collection::Young);
  for (size_t index : {size_t{0}, kLargeCount / 2, kLargeCount - 1}) world.link(owner, index, world.make());
  world.heap.collect(Collection::Young);
  EXPECT_EQ(world.alive.size(), 4U);
  EXPECT_FALSE(world.trace_counts.contains(owner));
}

TEST(HeapDeathTest, StressFindsAMissingBarrier) {
  World world({.stress = true});
  Node* owner = world.make_root(1);
  world.heap.collect(Collection::Young);
  owner->children()[0] = world.make();
  EXPECT_DEATH(world.heap.collect(Collection::Young), "no write barrier");
}

TEST(Heap, EphemeronsAreFollowedToAFixedPoint) {
  World world;
  Node* first = world.make_root();
  Node* second = world.make();
  Node* third = world.make();
  world.ephemerons = {{second, third}, {first, second}, {world.make(), world.make()}};
  world.heap.collect(Collection::Young);
  EXPECT_EQ(world.alive, (std::map<size_t, Node*>{{1, first}, {2, second}, {3, third}}));
}

TEST(Heap, ALongChainNeedsNoNativeStack) {
  World world;
  Node* tail = world.make_root(1);
  for (int count = 1; count < 100'000; ++count, tail = tail->children()[0]) world.link(tail, 0, world.make(1));
  world.heap.collect(Collection::Full);
  EXPECT_EQ(world.alive.size(), 100'000U);
}

TEST(Heap, OnlyLiveCellsCountTowardTheLimit) {
  World world({.limit = size_t{2} << 20});
  for (int count = 0; count < 200; ++count) world.make(kLargeCount);
  EXPECT_GT(world.collection_count, 0);
  EXPECT_FALSE(world.is_over_limit);
  for (int count = 0; count < 60; ++count) world.make_root(kLargeCount);
  EXPECT_TRUE(world.is_over_limit);
}

TEST(Heap, AnIdNamesItsCell) {
  World world;
  for (size_t count : {size_t{0}, size_t{40}, kLargeCount}) {
    Node* node = world.make_root(count);
    EXPECT_NE(world.heap.id_of(node), 0U);
    EXPECT_EQ(world.heap.cell_with_id(world.heap.id_of(node)), node);
    EXPECT_EQ(world.heap.size_of(node), Heap::usable_size(sizeof(Node) + count * sizeof(Node*)));
  }
}

TEST(Heap, RandomMutationLosesNothingAndLeaksNothing) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    std::mt19937 random(seed);
    World world({.stress = seed % 2 == 0});
    for (int count = 0; count < 8; ++count) world.make_root(4);
    auto pick = [&] {
      Node* node = world.roots[random() % world.roots.size()];
      for (Node* child = node; child != nullptr && random() % 8 != 0; child = node->children()[random() % 4])
        node = child;
      return node;
    };
    for (int step = 1; step <= 3000; ++step) {
      Node* child = random() % 4 == 0 ? pick() : world.make(random() % 200 == 0 ? kLargeCount : 4 + random() % 60);
      Node* owner = pick();
      world.link(owner, random() % (random() % 4 == 0 ? owner->child_count : 4), child);
      if (step % 100 != 0) continue;
      bool is_full = step % 700 == 0;
      world.heap.collect(is_full ? Collection::Full : Collection::Young);
      std::set<size_t> reachable = world.reachable();
      for (size_t serial : reachable) ASSERT_TRUE(world.alive.contains(serial)) << "seed " << seed;
      ASSERT_TRUE(!is_full || world.alive.size() == reachable.size()) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace retrace::gc
