#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace cyclecast {

/// Bad input or a failed step. The message is complete: it names the place, then the cause.
/// The command prints it and exits with status 1. It never crosses the library's public API.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Options that make no sense together. The command exits with status 2.
class UsageFailure : public Failure {
 public:
  using Failure::Failure;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Failure(fmt::format(format, std::forward<Args>(args)...));
}

/// Tells the user on standard error, and goes on.
template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  fmt::print(stderr, "cyclecast: warning: {}\n", fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace cyclecast
