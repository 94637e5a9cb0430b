// SPDX-License-Identifier: GPL-2.0-or-later
// Counts system calls by kind, and follows those that change the process or its pages.
#pragma once

#include "valgrind.h"

namespace cyclecast::recorder {

void before_system_call(ThreadId thread, UInt number, UWord* arguments, UInt count);
void after_system_call(ThreadId thread, UInt number, UWord* arguments, UInt count, SysRes result);

}  // namespace cyclecast::recorder
