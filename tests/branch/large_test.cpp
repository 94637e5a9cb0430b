#include <fmt/core.h>

#include "branch/running.h"

namespace cyclecast::testing {
namespace {

constexpr const char* large = "$(cyclecast flags --large)";

std::string optimized(const char* function, const std::string& flags,
                      const char* compiler = "clang-22") {
  return run(
      fmt::format("{} -O2 {} -S -emit-llvm -o - tests/branch/samples/calls.c | "
                  "llvm-extract-22 -S --func={}",
                  compiler, flags, function));
}

/// The sample has no call to inline, so only the layout can differ.
std::string assembly(const std::string& flags, const char* compiler = "clang-22") {
  return run(fmt::format("{} -O2 {} -S -o - tests/branch/samples/layout.c", compiler, flags));
}

TEST(LargeProgram, InlinesAFunctionOnlyWhereItsCallIsHot) {
  for (const char* compiler : {"clang-19", "clang-22"}) {
    EXPECT_THAT(optimized("sum_mixed", "$F", compiler), HasSubstr("@mix("));
    EXPECT_THAT(optimized("sum_mixed", large, compiler), Not(HasSubstr("@mix(")));
    EXPECT_THAT(optimized("check", large, compiler), HasSubstr("@mix("));
  }
}

TEST(LargeProgram, KeepsASlowPathOutOfLineAndSaysWhy) {
  EXPECT_THAT(optimized("check", "$F"), Not(HasSubstr("@explain(")));
  EXPECT_THAT(optimized("check", large), HasSubstr("@explain("));
  EXPECT_THAT(run(fmt::format("clang-22 -O2 {} -Rpass-missed=inline -c -o $T/a.o "
                              "tests/branch/samples/calls.c 2>&1",
                              large)),
              HasSubstr("'explain' not inlined into 'check' because the call is predicted to be"));
}

TEST(LargeProgram, ObeysTheProgrammer) {
  EXPECT_THAT(optimized("check", large), Not(HasSubstr("@count_fault(")));
  for (const char* flag : {" -Os", " -fno-inline"})
    EXPECT_THAT(optimized("sum_mixed", std::string(large) + flag), HasSubstr("@mix(")) << flag;
  EXPECT_THAT(optimized("check", std::string(large) + " -Os"), Not(HasSubstr("@explain(")));
}

TEST(LargeProgram, LaysOutBlocksAnewUnlessTheUserSaysOtherwise) {
  for (const char* compiler : {"clang-19", "clang-22"})
    EXPECT_NE(assembly(large, compiler), assembly("$F", compiler));
  EXPECT_EQ(assembly(std::string(large) + " -mllvm -enable-ext-tsp-block-placement=false"),
            assembly("$F"));
}

TEST(LargeProgram, LaysOutBlocksAtTheLinkToo) {
  run(R"(for flag in "" --large; do
           clang-22 -O2 -flto=thin -fuse-ld=lld -shared -fPIC $(cyclecast flags --lto $flag) \
             tests/branch/samples/layout.c -o $T/a.so
           llvm-objcopy-22 -O binary -j .text $T/a.so $T/text$flag
         done
         ! cmp -s $T/text $T/text--large)");
}

TEST(LargeProgram, PrintsTheSameAndIgnoresDebugInformationAndNames) {
  run(R"(L=$(cyclecast flags --large) S=tests/branch/samples/calls.c
         clang-22 -O2 $S -o $T/plain; clang-22 -O2 $L $S -o $T/large
         $T/plain >$T/output 2>&1; $T/large 2>&1 | cmp - $T/output
         heats() { clang-22 -O2 $L "$@" -S -emit-llvm -o - $S | grep -o '= !{float .*'; }
         heats >$T/heats
         heats -g -Dmix=report_error -Dexplain=next | cmp - $T/heats)");
}

TEST(LargeProgram, ChangesNothingBesideAProfile) {
  run(R"(for kind in instr- ""; do for name in calls layout; do
           S=tests/branch/samples/$name.c
           clang-22 -O2 -fprofile-${kind}generate $S -o $T/counting
           LLVM_PROFILE_FILE=$T/raw $T/counting >/dev/null 2>&1
           llvm-profdata-22 merge $T/raw -o $T/profile
           compile() { clang-22 -O2 -fprofile-${kind}use=$T/profile "$@" -S -o - $S; }
           compile >$T/plain.s; compile $(cyclecast flags --large) | cmp - $T/plain.s
         done; done)");
}

}  // namespace
}  // namespace cyclecast::testing
