#include "estimate/record/valgrind_dwarf.h"

#include <regex>

#include "support/error.h"
#include "support/files.h"
#include "support/process/process.h"

namespace cyclecast::recording {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::pair first_version_with_dwarf_5(3, 20);

/// Without .debug_info, or .zdebug_info, valgrind reads only the symbols and the unwind tables.
std::string without_dwarf_reader(std::string tool) {
  constexpr std::string_view sought = "debug_info\0"sv, never_found = "debug_none\0"sv;
  for (std::size_t at = 0; (at = tool.find(sought, at)) != std::string::npos;)
    tool.replace(at, sought.size(), never_found);
  return tool;
}

}  // namespace

std::map<std::string, std::string> valgrind_environment(const fs::path& folder) {
  // With -d, valgrind's launcher says where the tool is.
  const ProcessResult answer = run_process({.arguments = {"valgrind", "--command-line-only=yes",
                                                          "-d", "--tool=callgrind", "--version"}});
  std::smatch version, launched;
  if (!std::regex_search(answer.out, version, std::regex(R"(valgrind-(\d+)\.(\d+))")))
    fail("valgrind does not start; see what `valgrind --tool=callgrind --version` says");
  if (std::pair(std::stoi(version[1]), std::stoi(version[2])) >= first_version_with_dwarf_5)
    return {};
  if (!std::regex_search(answer.err, launched, std::regex("launcher launching (.+)")))
    fail("{} does not say where callgrind is; install valgrind 3.20 or later", version.str());

  const fs::path tool = fs::absolute(launched.str(1)), copy = folder / tool.filename();
  write_file_atomically(copy, without_dwarf_reader(read_file(tool)));
  fs::permissions(copy, fs::perms::owner_all);
  for (const fs::path& other : fs::directory_iterator(tool.parent_path()))
    if (other != tool) fs::create_symlink(other, folder / other.filename());
  return {{"VALGRIND_LIB", folder}};
}

}  // namespace cyclecast::recording
