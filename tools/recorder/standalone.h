// SPDX-License-Identifier: GPL-2.0-or-later
// Lets the recorder run as a single file, with no valgrind installed.
#pragma once

namespace cyclecast::recorder {

/// Valgrind's core asks the program to preload a library, which only tools that replace functions
/// need. This takes the request out of the program's environment.
void cancel_preload();

/// Appends the core's messages to the file, if it can be opened. With --log-file, a process that
/// cannot open it would be ended, such as a daemon that has outlived the recording.
void redirect_messages(const char* path);

}  // namespace cyclecast::recorder
