// Starts a program with vfork. libuv forks, which copies the page tables of the whole heap, and then makes every page
// of it fault again.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace retrace::host {

struct Command {
  std::string file;  // Looked for in the PATH of `environment`, unless it has a slash.
  std::vector<std::string> arguments, environment;
  std::optional<std::string> directory;
  // What the child's descriptors are to be. With -1, one of the first three is /dev/null, and any other is left alone.
  std::vector<int> descriptors;
  bool is_detached = false;
  std::optional<uid_t> user;
  std::optional<gid_t> group;
};

// Gives the process id, or a negative errno.
pid_t spawn(const Command& command);

}  // namespace retrace::host
