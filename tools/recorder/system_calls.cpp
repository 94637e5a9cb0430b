// SPDX-License-Identifier: GPL-2.0-or-later
#include "system_calls.h"

#include <sys/mman.h>
#include <sys/syscall.h>
// This has the numbers of the newer calls, which an old C library lacks.
#include <pub_tool_vkiscnums_asm.h>

#include "execution.h"
#include "pages.h"

namespace cyclecast::recorder {
namespace {

bool is_among(UInt number, std::initializer_list<UInt> numbers) {
  return std::find(numbers.begin(), numbers.end(), number) != numbers.end();
}

bool is_exec(UInt number) { return is_among(number, {SYS_execve, __NR_execveat}); }

Event kind_of_call(UInt number) {
  if (is_among(number, {SYS_read, SYS_write, SYS_pread64, SYS_pwrite64, SYS_readv, SYS_writev,
                        SYS_preadv, SYS_pwritev, __NR_preadv2, __NR_pwritev2, SYS_sendto,
                        SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_sendfile, SYS_splice,
                        SYS_copy_file_range, SYS_getdents64, SYS_getrandom}))
    return Event::transfer_calls;
  if (is_among(number, {SYS_clock_gettime, SYS_gettimeofday, SYS_time, SYS_getcpu}))
    return Event::clock_calls;
  if (is_among(number, {SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_brk}))
    return Event::mapping_calls;
  if (is_among(number, {SYS_open,      SYS_openat,    SYS_creat,      SYS_close,      SYS_stat,
                        SYS_lstat,     SYS_fstat,     __NR_statx,     SYS_newfstatat, SYS_access,
                        SYS_faccessat, SYS_readlink,  SYS_readlinkat, SYS_rename,     SYS_renameat,
                        SYS_renameat2, SYS_unlink,    SYS_unlinkat,   SYS_mkdir,      SYS_mkdirat,
                        SYS_rmdir,     SYS_ftruncate, SYS_fsync,      SYS_fdatasync,  SYS_pipe,
                        SYS_pipe2,     SYS_socket,    SYS_connect,    SYS_accept,     SYS_accept4}))
    return Event::file_calls;
  if (is_among(number, {SYS_futex, SYS_poll, SYS_ppoll, SYS_select, SYS_pselect6, SYS_epoll_wait,
                        SYS_epoll_pwait, SYS_nanosleep, SYS_clock_nanosleep, SYS_sched_yield,
                        SYS_wait4, SYS_waitid, SYS_pause, SYS_rt_sigsuspend}))
    return Event::waiting_calls;
  // Valgrind refuses clone3, and the C library then calls clone.
  if (is_exec(number) || is_among(number, {SYS_fork, SYS_vfork, SYS_clone}))
    return Event::process_calls;
  return Event::other_calls;
}

}  // namespace

void before_system_call(ThreadId thread, UInt number, UWord* arguments, UInt /*count*/) {
  count_event(last_site(thread), kind_of_call(number));
  if (is_exec(number)) log_header().is_replaced = true;
  if (is_among(number, {SYS_exit, SYS_exit_group})) log_header().exit_status = arguments[0] & 255;
  if (is_among(number, {SYS_clone, SYS_futex})) expect_waking_thread();
}

void after_system_call(ThreadId thread, UInt number, UWord* arguments, UInt /*count*/,
                       SysRes result) {
  if (is_exec(number)) log_header().is_replaced = false;
  leave_child_log();
  if (sr_isError(result)) return;
  if (kind_of_call(number) == Event::transfer_calls)
    count_event(last_site(thread), Event::transferred_bytes, sr_Res(result));
  if (number == SYS_madvise && arguments[2] == MADV_DONTNEED)
    unmap_pages(arguments[0], arguments[1]);
}

}  // namespace cyclecast::recorder
