#include "program/flow/no_return.h"

#include <llvm/ADT/StringSet.h>

#include <algorithm>

namespace cyclecast::flow {

bool never_returns(std::string_view name) {
  static const llvm::StringSet<> whole = {
      // These are from the runtimes of C and C++.
      "abort", "exit", "_exit", "_Exit", "quick_exit", "pthread_exit", "longjmp", "_longjmp",
      "siglongjmp", "__longjmp_chk", "__assert_fail", "__assert_rtn", "__stack_chk_fail",
      "__chk_fail", "__fortify_fail", "__cxa_throw", "__cxa_rethrow", "__cxa_bad_cast",
      "__cxa_bad_typeid", "__cxa_throw_bad_array_new_length", "__clang_call_terminate",
      "_Unwind_Resume", "_ZSt9terminatev", "std::terminate()", "_CxxThrowException",
      "_invalid_parameter_noinfo_noreturn",
      // These are Go's and HotSpot's.
      "runtime.gopanic", "runtime.throw", "UncommonTrapBlob"};
  // After Go has grown the stack, the function starts anew, which is no loop.
  constexpr llvm::StringRef starts[] = {"std::__throw_", "_ZN4core9panicking", "core::panicking::",
                                        "runtime.panic", "runtime.goPanic",    "runtime.morestack"};
  const llvm::StringRef base = llvm::StringRef(name).split('@').first;
  return whole.contains(base) ||
         std::ranges::any_of(starts, [&](auto start) { return base.starts_with(start); }) ||
         (base.starts_with("_ZSt") &&
          base.drop_front(4).ltrim("0123456789").starts_with("__throw_")) ||
         (base.starts_with("_R") && base.contains("_4core9panicking"));
}

}  // namespace cyclecast::flow
