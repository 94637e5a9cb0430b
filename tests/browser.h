#pragma once

#include <fmt/core.h>

#include "testing.h"

namespace cyclecast::testing {

/// Runs the command with --html, and returns the page as headless Chromium has parsed it.
inline std::string page_of(const std::string& command) {
  const Scratch scratch;
  const Outcome outcome = shell(fmt::format(
      "{0} --html {1}page.html >&2 && HOME={1} chromium --headless --disable-gpu --disable-quic "
      "--no-first-run --disable-background-networking --disable-component-update --disable-sync "
      "$([ $(id -u) = 0 ] && echo --no-sandbox) --user-data-dir={1}profile --dump-dom "
      "file://{1}page.html",
      command, scratch.path()));
  EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
  return outcome.out;
}

}  // namespace cyclecast::testing
