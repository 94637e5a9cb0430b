// What the sources use and the headers of glibc 2.17 lack. The portable build puts this before
// every file. The numbers are those of Linux on x86-64.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#define CYCLECAST_OLD_GLIBC
// The toolchain has the header of GNU libiconv, which gives these functions names of its own.
#define libiconv iconv
#define libiconv_close iconv_close
#define libiconv_open iconv_open
#define MAP_FIXED_NOREPLACE 0x100000
#define MFD_CLOEXEC 1
#define SYS_pidfd_open 434

inline int memfd_create(const char* name, unsigned flags) {
  constexpr long number = 319;
  return static_cast<int>(syscall(number, name, flags));
}

inline void closefrom(int lowest) {
  constexpr long close_range = 436;  // Since Linux 5.9.
  if (syscall(close_range, lowest, ~0U, 0) == 0) return;
  for (long descriptor = lowest, end = sysconf(_SC_OPEN_MAX); descriptor < end; ++descriptor)
    close(static_cast<int>(descriptor));
}
