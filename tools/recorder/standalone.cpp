// SPDX-License-Identifier: GPL-2.0-or-later
// The linker's --wrap sends the core's calls of two of its own functions here.
#include "standalone.h"

#include <fcntl.h>
#include <sys/syscall.h>

#include <string_view>

#include "valgrind.h"

namespace cyclecast::recorder {

const char* core_getenv(const char* name) asm("__real_vgPlain_getenv");
const char* getenv_for_core(const char* name) asm("__wrap_vgPlain_getenv");
ULong skip_debug_information() asm("__wrap_vgPlain_di_notify_mmap");

/// The core starts its launcher again to follow an exec. The recorder is its own launcher.
const char* getenv_for_core(const char* name) {
  return VG_(strcmp)(name, "VALGRIND_LAUNCHER") == 0 ? "/proc/self/exe" : core_getenv(name);
}

/// The core would read the symbols and DWARF of each mapped file. That takes time, the recorder
/// needs neither, and older versions give up on DWARF 5.
ULong skip_debug_information() { return 0; }

/// The descriptor is the first member of the core's structure.
extern int message_descriptor asm("vgPlain_log_output_sink");

void redirect_messages(const char* path) {
  const long file = system_call(SYS_open, path, O_WRONLY | O_CREAT | O_APPEND, 0600);
  if (file < 0) return;
  system_call(SYS_dup3, file, message_descriptor, O_CLOEXEC);
  system_call(SYS_close, file);
}

void cancel_preload() {
  constexpr std::string_view prefix = "LD_PRELOAD=";
  for (char** entry = VG_(client_envp); *entry; ++entry) {
    if (VG_(strncmp)(*entry, prefix.data(), prefix.size()) != 0) continue;
    // The core has put its library first.
    const char* const colon = VG_(strchr)(*entry, ':');
    const char* const rest = colon ? colon + 1 : "";
    VG_(memmove)(*entry + prefix.size(), rest, VG_(strlen)(rest) + 1);
  }
}

}  // namespace cyclecast::recorder
