#pragma once

#include <llvm/Support/ErrorHandling.h>

#include <string>

#include "support/error.h"

namespace cyclecast::input {

/// LLVM ends the process on some damaged input. While this lives, it throws Failure instead, with
/// `context` before its reason. LLVM's own frames clean nothing up, so that leaks a little.
class ThrowOnFatalError {
 public:
  explicit ThrowOnFatalError(std::string context)
      : context_(std::move(context)), handler_(raise, &context_) {}

 private:
  static void raise(void* context, const char* reason, bool /*crash_report*/) {
    fail("{}: {}", *static_cast<const std::string*>(context), reason);
  }

  std::string context_;
  llvm::ScopedFatalErrorHandler handler_;
};

}  // namespace cyclecast::input
