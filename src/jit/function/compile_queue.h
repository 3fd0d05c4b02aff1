// Takes graphs through the optimizer and the back end, on another thread if there is a core to spare. A job has all
// that it needs, and sees no heap.
#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "jit/x64/backend.h"

namespace retrace::jit {

struct CompileJob {
  std::unique_ptr<Graph> graph = std::make_unique<Graph>();
  BackendOptions options{};
  bool optimizes = true;
  std::function<void(const Graph&)> on_optimized;  // Such a job stays on its own thread.

  std::atomic<bool> is_done = false;
  std::optional<MachineCode> code;  // Empty if it was too large.
  std::vector<uint8_t> bytes;
  uint64_t background_nanoseconds = 0;
  int32_t polls = 0;  // By the thread that waits for it.
};

class CompileQueue {
 public:
  // That many nodes are compiled at once, before any thread is started.
  explicit CompileQueue(uint64_t nodes_at_once) : nodes_at_once_(nodes_at_once) {}
  CompileQueue(const CompileQueue&) = delete;
  CompileQueue& operator=(const CompileQueue&) = delete;
  ~CompileQueue();

  void submit(const std::shared_ptr<CompileJob>& job);
  void take_back(const std::shared_ptr<CompileJob>& job);  // Does it here, unless it has been started.
  void finish(const std::shared_ptr<CompileJob>& job);

 private:
  void run_here(CompileJob& job);
  void work();

  uint64_t nodes_at_once_;
  std::optional<Backend> backend_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<CompileJob>> waiting_;
  bool is_closing_ = false;
  std::thread worker_;
};

}  // namespace retrace::jit
