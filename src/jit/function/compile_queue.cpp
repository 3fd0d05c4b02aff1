#include "jit/function/compile_queue.h"

#include <sched.h>

#include <chrono>

#include "jit/passes/passes.h"

namespace retrace::jit {

namespace {

void run(CompileJob& job, Backend& backend) {
  job.optimizes ? optimize(*job.graph) : tidy(*job.graph);
  if (job.on_optimized) job.on_optimized(*job.graph);
  job.code = backend.compile(*job.graph, job.options);
  job.graph.reset();
  if (!job.code) return;
  job.bytes.assign(job.code->bytes.begin(), job.code->bytes.end());
  job.code->bytes = job.bytes;
}

bool has_core_to_spare() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) != 0 || CPU_COUNT(&cores) > 1;
}

}  // namespace

CompileQueue::~CompileQueue() {
  if (!worker_.joinable()) return;
  {
    std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  changed_.notify_all();
  worker_.join();
}

void CompileQueue::submit(const std::shared_ptr<CompileJob>& job) {
  if (job->on_optimized) return run_here(*job);
  if (!worker_.joinable()) {
    if (job->graph->node_count() > nodes_at_once_ && !has_core_to_spare()) nodes_at_once_ = UINT64_MAX;
    if (job->graph->node_count() <= nodes_at_once_) {
      nodes_at_once_ -= job->graph->node_count();
      return run_here(*job);
    }
    worker_ = std::thread(&CompileQueue::work, this);
  }
  {
    std::lock_guard lock(mutex_);
    waiting_.push_back(job);
  }
  changed_.notify_all();
}

void CompileQueue::take_back(const std::shared_ptr<CompileJob>& job) {
  std::unique_lock lock(mutex_);
  if (std::erase(waiting_, job) == 0) return;
  lock.unlock();
  run_here(*job);
}

void CompileQueue::finish(const std::shared_ptr<CompileJob>& job) {
  take_back(job);
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return job->is_done.load(); });
}

void CompileQueue::run_here(CompileJob& job) {
  run(job, backend_ ? *backend_ : backend_.emplace());
  job.is_done = true;
}

void CompileQueue::work() {
  Backend backend;
  for (std::unique_lock lock(mutex_);;) {
    changed_.wait(lock, [&] { return is_closing_ || !waiting_.empty(); });
    if (is_closing_) return;
    std::shared_ptr<CompileJob> job = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    auto start = std::chrono::steady_clock::now();
    run(*job, backend);
    job->background_nanoseconds = static_cast<uint64_t>((std::chrono::steady_clock::now() - start).count());
    lock.lock();
    job->is_done = true;
    changed_.notify_all();
  }
}

}  // namespace retrace::jit
