#include "runtime/jobs.h"

#include "runtime/promise.h"
#include "runtime/vm.h"
#include "runtime/weak.h"

namespace retrace {

namespace {

class JobList {
 public:
  void push(Vm& vm, const Cell* owner, Job* job) {
    if (first_.get() == nullptr) {
      first_.set(vm, owner, job);
    } else {
      last_->next.set(vm, last_, job);
    }
    last_ = job;
  }

  Job* pop(Vm& vm, const Cell* owner) {
    Job* job = first_;
    if (job == nullptr) return nullptr;
    first_.set(vm, owner, job->next);
    job->next.initialize(nullptr);  // Or a dead job that is old would keep every later one alive.
    return job;
  }

  void trace(gc::Marker& marker) const { marker.mark(first_); }

 private:
  Field<Job*> first_;
  Job* last_ = nullptr;
};

struct Jobs : Managed {
  static constexpr size_t kFewRejections = 64;

  void trace(gc::Marker& marker) const { queue.trace(marker), rejections.trace(marker); }

  JobList queue;
  JobList rejections;  // Never run: each `argument` is a promise that had no handler when it was rejected.
  size_t rejection_count = 0;
  size_t prune_at = kFewRejections;
};

Jobs& jobs_of(Vm& vm) { return vm.service<Jobs>(Vm::Service::Jobs); }

// Most rejections get their handler a moment later, and must not pile up while the queue stays busy.
void prune_rejections(Vm& vm, Jobs& jobs) {
  for (size_t left = std::exchange(jobs.rejection_count, 0); left > 0; --left) {
    Job* entry = jobs.rejections.pop(vm, &jobs);
    if (entry->argument->as<Promise>()->is_handled()) continue;
    jobs.rejections.push(vm, &jobs, entry);
    ++jobs.rejection_count;
  }
  jobs.prune_at = 2 * jobs.rejection_count + Jobs::kFewRejections;
}

}  // namespace

void enqueue_job(Vm& vm, Job* job) {
  Jobs& jobs = jobs_of(vm);
  jobs.queue.push(vm, &jobs, job);
}

void enqueue_call(Vm& vm, Value callback) {
  Job* job = Job::create<Job>(vm, [](Vm& vm, Job& self) -> Result<void> {
    TRY(call_function(vm, self.argument, Value::undefined()));
    return {};
  });
  job->argument.initialize(callback);
  enqueue_job(vm, job);
}

Result<void> run_jobs(Vm& vm) {
  Jobs& jobs = jobs_of(vm);
  do {
    while (Job* job = jobs.queue.pop(vm, &jobs)) {
      TRY(vm.poll());
      TRY(job->run(vm, *job));
    }
    clear_kept_objects(vm);
  } while (TRY(run_finalization_callback(vm)));
  return {};
}

void track_rejection(Vm& vm, Promise* promise) {
  Jobs& jobs = jobs_of(vm);
  if (jobs.rejection_count >= jobs.prune_at) prune_rejections(vm, jobs);
  Job* entry = Job::create<Job>(vm, nullptr);
  entry->argument.initialize(promise);
  jobs.rejections.push(vm, &jobs, entry);
  ++jobs.rejection_count;
}

Promise* take_unhandled_rejection(Vm& vm) {
  Jobs& jobs = jobs_of(vm);
  while (Job* entry = jobs.rejections.pop(vm, &jobs)) {
    --jobs.rejection_count;
    auto* promise = entry->argument->as<Promise>();
    if (!promise->is_handled()) return promise;
  }
  return nullptr;
}

}  // namespace retrace
