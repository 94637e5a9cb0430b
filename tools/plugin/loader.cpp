// cyclecast-plugin.so, which `cyclecast flags` names. Each major version of LLVM needs a plugin of
// its own, so this asks the program that loads it for its version, and loads the right one.
#include <dlfcn.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "support/process/llvm_programs.h"

/// Stands for LLVM's PassPluginLibraryInfo, whose size differs between versions. Both are returned
/// through a pointer that the caller passes. The destructor makes the compiler hand that very
/// pointer on, so nothing here depends on the size.
struct PluginInfo {
  ~PluginInfo() {}  // NOLINT(modernize-use-equals-default)
};

namespace {

using Entry = PluginInfo (*)();

/// A plugin has no way to return an error while it is being loaded.
[[noreturn]] void stop(const char* message, const char* cause) {
  std::fprintf(stderr, "error: cyclecast: %s%s\n", message, cause);
  std::_Exit(1);
}

Entry load_plugin() noexcept {
  const auto get_version = reinterpret_cast<void (*)(unsigned*, unsigned*, unsigned*)>(
      dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
  // An old compiler lacks that function, and a statically linked one may. It is then given the
  // newest plugin, which loads only if all of its symbols are there.
  auto major = static_cast<unsigned>(cyclecast::llvm_versions.front());
  if (get_version) get_version(&major, nullptr, nullptr);

  Dl_info self;
  std::array<char, PATH_MAX + 32> path{};
  if (!dladdr(reinterpret_cast<void*>(&stop), &self) || !realpath(self.dli_fname, path.data()))
    stop("cannot find the plugins' folder", "");
  std::snprintf(std::strrchr(path.data(), '/'), 32, "/cyclecast-llvm%u.so", major);
  void* plugin = dlopen(path.data(), get_version ? RTLD_LAZY : RTLD_NOW);
  if (!plugin && !get_version)
    stop("the plugin needs a clang from 19 to 22. ",
         "If this is one, name its version with `cyclecast flags --llvm N`");
  if (!plugin) stop("there is no plugin for this compiler's version of LLVM: ", dlerror());
  return reinterpret_cast<Entry>(dlsym(plugin, "llvmGetPassPluginInfo"));
}

// The plugin's options must exist before the compiler parses them, so it is loaded at once.
const Entry entry = load_plugin();

}  // namespace

PluginInfo plugin_info() asm("llvmGetPassPluginInfo");
PluginInfo plugin_info() { return entry(); }
