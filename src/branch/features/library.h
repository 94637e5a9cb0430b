#pragma once

#include <llvm/IR/Function.h>

namespace cyclecast::branch {

/// Kinds of functions of the C and C++ libraries. Models store these numbers: add at the end.
enum class Library : std::uint8_t {
  none,
  compare,
  search,
  length,
  classify,
  convert,
  mathematics,
  copy,
  format,
  print,
  read,
  system,
  open,
  allocate,
  release,
  stream_state,
  get_environment,
  error_number,
  report,
  set_jump,
  raise,
  abort,
  exit,
};

/// The names of external symbols are the only names that a feature may read.
Library library_kind(const llvm::Function& function);

}  // namespace cyclecast::branch
