// Repairing a stale profile, with both versions of clang and both kinds of instrumentation.
#include "branch/running.h"

namespace cyclecast::testing {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::EndsWith;

/// The version of LLVM, and KIND in -fKIND-generate.
using ProfileKind = std::tuple<int, const char*>;

class StaleProfile : public ::testing::TestWithParam<ProfileKind> {
 protected:
  /// Runs the script after profiling stale.c. $C compiles with that profile, and $F loads the
  /// plugin. `ir_of NAME` filters IR down to one function, with the weights that it refers to.
  static std::string with_profile(const std::string& script) {
    const auto [llvm, kind] = GetParam();
    return run(fmt::format(R"sh(cp tests/branch/samples/stale.c $T; cd $T
        F=$(cyclecast flags --llvm {0}); C="clang-{0} -O2 -w -f{1}-use=old.profdata"
        profile() {{
          clang-{0} -O2 -f{1}-generate "$@" -o counting; LLVM_PROFILE_FILE=raw ./counting
          llvm-profdata-{0} merge $MERGE_FLAGS -o old.profdata raw
        }}
        ir_of() {{
          llvm-extract-22 -S --func="$1" | grep -E '^ |^!.*(_weights|entry_count)' | sed 's/![0-9]*//g'
        }}
        profile stale.c
        {2})sh",
                           llvm, kind, script));
  }
};

TEST_P(StaleProfile, CountsTheRepairsAndEstimatesTheCalls) {
  EXPECT_THAT(
      with_profile("$C $F -DEDITED -Rpass=cyclecast stale.c 2>&1; ./a.out"),
      AllOf(HasSubstr("edited function edited: call count estimated at 1000 "),
            HasSubstr("edited function never_called: never ran"),
            HasSubstr("new function added: call count estimated at 1000 "),
            HasSubstr("new function added_for_other_files: call count unknown"),
            ContainsRegex("stale.c:35:[0-9]+: remark: condition true with probability"),
            Not(HasSubstr("function unchanged")),
            EndsWith("stale.c: repaired the profile of 5 of 7 functions (3 edited, 2 new)\n")));
}

TEST_P(StaleProfile, ChangesNothingThatMatches) {
  EXPECT_THAT(with_profile(R"sh(C="$C -S -emit-llvm -o - stale.c"
      $C >fresh.ll; $C $F 2>&1 | cmp - fresh.ll
      $C -DEDITED >stale.ll; $C -DEDITED $F >repaired.ll
      for name in unchanged main; do
        ir_of $name <stale.ll >before; ir_of $name <repaired.ll | cmp - before
      done
      ir_of unchanged <repaired.ll)sh"),
              HasSubstr(R"("function_entry_count", i64 1000})"));
}

TEST_P(StaleProfile, AnEditedLoopIsAsHotAsItWas) {
  // The loop ran 100,000 times, and its function once. Later passes blur the count a little.
  const double count = std::stod(with_profile(R"sh(
      $C $F -DEDITED -fno-unroll-loops -S -emit-llvm -o - stale.c | llvm-extract-22 --func=long_loop |
        opt-22 -disable-output -passes='print<block-freq>' 2>&1 |
        sed -n 's/.*count = //p' | sort -n | tail -n 1)sh"));
  EXPECT_GT(count, 100'000 / 3);
  EXPECT_LT(count, 100'000 * 3);
}

TEST_P(StaleProfile, ASparseProfileDoesNotMakeUnusedFunctionsNew) {
  EXPECT_THAT(with_profile(R"sh(
      for i in $(seq 30); do
        echo "__attribute__((noinline, constructor)) void used$i(void) { if (!seen) seen = $i; }"
      done >>stale.c
      MERGE_FLAGS=--sparse profile stale.c
      $C $F -c stale.c 2>&1; echo then; $C $F -DEDITED -Rpass=cyclecast -c stale.c 2>&1)sh"),
              AllOf(::testing::StartsWith("then\n"), HasSubstr("new function added: call count"),
                    Not(HasSubstr("function added_for_other_files"))));
}

TEST_P(StaleProfile, WhatTheCompilerGeneratesIsNotTakenForNew) {
  EXPECT_EQ(with_profile(R"sh(echo 'static volatile int seen;
      struct Part { Part() { if (seen) seen = 1; } Part& operator=(const Part&); ~Part() { seen = 2; } };
      Part& Part::operator=(const Part&) { seen = 3; return *this; }
      struct Whole { Part first, second; } global;
      int main() { Whole local; local = global; auto f = +[] { seen = 4; }; f(); }' >whole.cpp
      profile -fno-exceptions whole.cpp; $C $F -fno-exceptions -c whole.cpp 2>&1)sh"),
            "");
}

TEST_P(StaleProfile, RepairsOnceUnderThinLtoAndWerror) {
  EXPECT_EQ(with_profile(R"sh(echo "$C $F" | cut -d' ' -f2- >flags
      ${C%% *} @flags -DEDITED -Werror -flto=thin -fno-integrated-cc1 -c stale.c 2>&1
      clang-22 -O2 -flto=thin -fuse-ld=lld $(cyclecast flags --lto) stale.o 2>&1; ./a.out)sh"),
            "cyclecast: stale.c: repaired the profile of 5 of 7 functions (3 edited, 2 new)\n");
}

INSTANTIATE_TEST_SUITE_P(, StaleProfile,
                         ::testing::Combine(::testing::Values(19, 22),
                                            ::testing::Values("profile", "profile-instr")),
                         [](const auto& test) {
                           const bool is_ir = std::get<1>(test.param) == std::string("profile");
                           return fmt::format("{}{}", is_ir ? "Ir" : "FrontEnd",
                                              std::get<0>(test.param));
                         });

TEST(StaleProfileOfOtherBuilds, IsLeftAlone) {
  EXPECT_EQ(run(R"sh(cp tests/branch/samples/stale.c $T; cd $T
      clang-22 -O2 -fprofile-generate stale.c; LLVM_PROFILE_FILE=raw ./a.out
      llvm-profdata-22 merge -o old.profdata raw
      C='clang-22 -w -fprofile-use=old.profdata -DEDITED -S -emit-llvm -o - stale.c'
      for flags in -O0 '-O2 -fcs-profile-generate'; do
        $C $flags >plain.ll; $C $flags $F 2>&1 | cmp - plain.ll
      done
      $C -O2 $(cyclecast flags --estimate) 2>&1 >/dev/null)sh"),
            "");
}

}  // namespace
}  // namespace cyclecast::testing
