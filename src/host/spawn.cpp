#include "host/spawn.h"

#include <fcntl.h>
#include <paths.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <string_view>

namespace retrace::host {

namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> places_to_try(const Command& command) {
  if (command.file.find('/') != std::string::npos) return {command.file};
  auto setting =
      std::ranges::find_if(command.environment, [](const std::string& pair) { return pair.starts_with("PATH="); });
  std::string_view list = setting == command.environment.end() ? _PATH_DEFPATH : std::string_view(*setting).substr(5);
  std::vector<std::string> places;
  for (size_t start = 0; start <= list.size();) {
    size_t end = std::min(list.find(':', start), list.size());
    places.push_back((end == start ? "." : std::string(list.substr(start, end - start))) + '/' + command.file);
    start = end + 1;
  }
  return places;
}

// The child borrows this process's memory, so all that it needs is allocated beforehand.
class Child {
 public:
  explicit Child(const Command& command)
      : command_(command),
        places_(places_to_try(command)),
        arguments_(pointers_to(command.arguments)),
        environment_(pointers_to(command.environment)),
        sources_(command.descriptors) {}

  // Returns only if it fails, with errno.
  int become_program() {
    if (command_.is_detached) setsid();
    if (!arrange_descriptors() || (command_.directory && chdir(command_.directory->c_str()) < 0) || !change_identity())
      return errno;
    // No handler of this process may run in the child, and SIGPIPE must not stay ignored.
    for (int number = 1; number < NSIG; ++number) signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);

    bool was_denied = false;
    for (const std::string& place : places_) {
      // With a slash in the name this does not search, but it does give a script without `#!` to the shell.
      execvpe(place.c_str(), arguments_.data(), environment_.data());
      if (errno != EACCES && errno != ENOENT && errno != ENOTDIR) return errno;
      was_denied |= errno == EACCES;
    }
    return was_denied ? EACCES : errno;
  }

 private:
  bool arrange_descriptors() {
    int count = static_cast<int>(sources_.size());
    // First out of the way, since one's source may be another's place.
    for (int place = 0; place < count; ++place) {
      int& source = sources_[place];
      if (source < 0 && place > STDERR_FILENO) continue;
      if (source < 0) source = open(_PATH_DEVNULL, O_RDWR | O_CLOEXEC);
      if (source >= 0 && source < count) source = fcntl(source, F_DUPFD_CLOEXEC, count);
      if (source < 0) return false;
    }
    for (int place = 0; place < count; ++place) {
      if (sources_[place] < 0) continue;
      if (dup2(sources_[place], place) < 0) return false;
      if (place <= STDERR_FILENO) fcntl(place, F_SETFL, fcntl(place, F_GETFL) & ~O_NONBLOCK);
    }
    return true;
  }

  // The C library's wrappers would try to change this process's threads too.
  bool change_identity() const {
    if (command_.user || command_.group) syscall(SYS_setgroups, 0, nullptr);  // Only root may, and only root needs to.
    return (!command_.group || syscall(SYS_setgid, *command_.group) == 0) &&
           (!command_.user || syscall(SYS_setuid, *command_.user) == 0);
  }

  const Command& command_;
  std::vector<std::string> places_;
  std::vector<char*> arguments_, environment_;
  std::vector<int> sources_;
};

[[gnu::noinline]] pid_t start(Child& child, volatile int& failure) {
  // posix_spawn cannot change the user.
  pid_t pid = vfork();  // NOLINT(bugprone-unsafe-functions,clang-analyzer-security.insecureAPI.vfork)
  if (pid != 0) return pid < 0 ? -errno : pid;
  failure = child.become_program();  // NOLINT(clang-analyzer-unix.Vfork)
  _exit(127);
}

}  // namespace

pid_t spawn(const Command& command) {
  Child child(command);
  sigset_t all, usual;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &usual);
  volatile int failure = 0;
  pid_t pid = start(child, failure);
  if (failure != 0) waitpid(pid, nullptr, 0);
  pthread_sigmask(SIG_SETMASK, &usual, nullptr);
  return failure != 0 ? -failure : pid;
}

}  // namespace retrace::host
