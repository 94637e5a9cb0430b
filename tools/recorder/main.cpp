// SPDX-License-Identifier: GPL-2.0-or-later
// Registers the recorder with valgrind's core. README.md says how the parts fit together.
#include <callgrind.h>

#include "execution.h"
#include "instrument.h"
#include "pages.h"
#include "standalone.h"
#include "system_calls.h"

namespace cyclecast::recorder {
namespace {

const char* folder_option;

Bool read_option(const char* option) {
  constexpr std::string_view name = "--log-folder=";
  if (VG_(strncmp)(option, name.data(), name.size()) != 0) return False;
  folder_option = option + name.size();
  return True;
}

void print_usage() { VG_(printf)("    --log-folder=FOLDER    where each process keeps its log\n"); }

void start() {
  if (!folder_option) {
    VG_(fmsg)("this program is a part of `cyclecast record`, which runs it\n");
    VG_(exit)(2);
  }
  // A block must be straight code, and a marker or a prefetch must find the registers up to date.
  VG_(clo_vex_control).guest_chase = False;
  VG_(clo_vex_control).iropt_unroll_thresh = 0;
  VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtEachInsn;
  VG_(clo_px_file_backed) = VexRegUpdAllregsAtEachInsn;
  cancel_preload();
  std::array<char, longest_path> messages;
  VG_(snprintf)(messages.data(), messages.size(), "%s/%s", folder_option, log::messages_file);
  redirect_messages(messages.data());
  open_log(folder_option);
}

void continue_in_child(ThreadId /*thread*/) {
  adopt_child_log();
  forget_counts();
  keep_only_one_thread();
}

/// Benchmarks that were written for callgrind leave out their set-up in this way.
Bool handle_request(ThreadId /*thread*/, UWord* arguments, UWord* result) {
  if (arguments[0] != VG_USERREQ__ZERO_STATS) return False;
  restart_log();
  forget_counts();
  *result = 0;
  return True;
}

void follow_threads() {
  VG_(track_pre_thread_ll_create)([](ThreadId, ThreadId child) { start_thread(child); });
  VG_(track_pre_thread_ll_exit)(end_thread);
  VG_(track_start_client_code)([](ThreadId thread, ULong) { switch_to_thread(thread); });
  VG_(track_pre_deliver_signal)([](ThreadId thread, Int, Bool) { enter_signal_handler(thread); });
  VG_(track_post_deliver_signal)([](ThreadId thread, Int) { leave_signal_handler(thread); });
  const auto before_fork = [](ThreadId) {
    prepare_child_log();
    share_pages();
  };
  VG_(atfork)(before_fork, nullptr, continue_in_child);
}

void follow_pages() {
  VG_(track_new_mem_mmap)(
      [](Addr at, SizeT size, Bool, Bool, Bool, ULong) { unmap_pages(at, size); });
  VG_(track_die_mem_brk)(unmap_pages);
  VG_(track_copy_mem_remap)(move_pages);
  VG_(track_post_mem_write)([](CorePart part, ThreadId thread, Addr at, SizeT size) {
    if (part == Vg_CoreSysCall) kernel_wrote(at, size, last_site(thread));
  });
}

void register_tool() {
  VG_(details_name)("cyclecast-recorder");
  VG_(details_description)("counts a run for cyclecast");
  VG_(details_copyright_author)("Licensed under the GNU GPL, version 2 or later.");
  VG_(details_bug_reports_to)("the cyclecast project");
  VG_(details_avg_translation_sizeB)(320);
  const auto translate = [](VgCallbackClosure*, IRSB* block, const VexGuestLayout*,
                            const VexGuestExtents*, const VexArchInfo*, IRType,
                            IRType) { return instrument(*block); };
  VG_(basic_tool_funcs)(start, translate, [](Int) {});
  VG_(needs_command_line_options)(read_option, print_usage, [] {});
  VG_(needs_syscall_wrapper)(before_system_call, after_system_call);
  VG_(needs_client_requests)(handle_request);
  follow_threads();
  follow_pages();
}

}  // namespace
}  // namespace cyclecast::recorder

VG_DETERMINE_INTERFACE_VERSION(cyclecast::recorder::register_tool)
